-- A table with weak keys, whose values point back at them.
local details = setmetatable({}, { __mode = "k" })

function round()
  local widget = {}
  details[widget] = { owner = widget }
end
