-- Each request subscribes and never unsubscribes.
local observers = {}

function round()
  local request = { path = "/users" }
  table.insert(observers, function() return request.path end) -- leaks
end
