-- A server that leaks a session with each request, and spends most of its time in one function.
--
--   PORTHOLE_INSPECT=9229 lua5.4 -l porthole examples/lua/leak.lua

Session = {}
Session.__index = Session

function Session.new(id)
  return setmetatable({ id = id, token = ("%08x"):format(id):rep(16) }, Session)
end

local listeners = {}

local function checksum(seed)
  local sum = seed
  for i = 1, 500000 do
    sum = (sum * 31 + i) % 65521
  end
  return sum
end

local function handle(id)
  local session = Session.new(id)
  local function on_shutdown()
    print("closing", session.id)
  end
  -- The leak: nothing removes this listener when the request is done.
  listeners[#listeners + 1] = on_shutdown
  coroutine.yield()
  session.checksum = checksum(id)
end

served = 0
while true do
  local request = coroutine.create(handle)
  repeat
    assert(coroutine.resume(request, served))
  until coroutine.status(request) == "dead"
  served = served + 1
end
