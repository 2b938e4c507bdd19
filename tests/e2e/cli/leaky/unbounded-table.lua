-- Sessions are filed under an id and never removed.
local sessions, next_id = {}, 0

function round()
  next_id = next_id + 1
  local id = "session-" .. next_id
  sessions[id] = { id = id, opened = os.time() } -- leaks
end
