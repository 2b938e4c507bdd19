-- Each task is woken, and finishes, ten rounds later.
local waiting = {}
local function task() coroutine.yield() end

function round()
  local thread = coroutine.create(task)
  coroutine.resume(thread)
  table.insert(waiting, thread)
  if #waiting > 10 then coroutine.resume(table.remove(waiting, 1)) end
end
