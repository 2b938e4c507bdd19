-- The list of heaps.js, in a Lua that does nothing but serve its clients.
local porthole = require "porthole"
local Link = { __name = "Link" }

bench = {}

function bench.build(shape, count)
  assert(shape == "list")
  local head
  for i = 1, count do head = setmetatable({ value = i, next = head }, Link) end
  bench.heap = head
end

porthole.listen "0"
porthole.wait()
