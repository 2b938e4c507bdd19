-- Each task waits for an event that never comes.
local waiting = {}
local function task() coroutine.yield() end

function round()
  local thread = coroutine.create(task) -- leaks
  coroutine.resume(thread)
  waiting[thread] = true
end
