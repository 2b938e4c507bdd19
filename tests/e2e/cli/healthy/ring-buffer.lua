-- The last five hundred requests.
local recent, count = {}, 0

function round()
  count = count + 1
  recent[count % 500 + 1] = { id = "request-" .. count }
end
