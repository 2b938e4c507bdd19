-- Work that does little but allocate. `tasks[name]()` runs for about a tenth of a second.
tasks = {}

-- Processor time of Lua's own thread, in nanoseconds, which a loaded machine disturbs least.
function thread_time()
  os.clock() -- Makes the kernel bring the figure up to date.
  local file <close> = assert(io.open("/proc/thread-self/schedstat"))
  return file:read("n")
end

local function tree(depth)
  if depth == 0 then return {} end
  return { tree(depth - 1), tree(depth - 1) }
end

local function count(node)
  return node[1] and 1 + count(node[1]) + count(node[2]) or 1
end

function tasks.trees()
  for _ = 1, 96 do count(tree(12)) end
end

local Item = { __name = "Item" }

function tasks.records()
  local recent = {}
  for i = 1, 100000 do
    local item = setmetatable({ id = i, name = "item " .. i, tags = { i, i + 1 } }, Item)
    item.get_id = function() return item.id end
    recent[i % 5000 + 1] = item
  end
end
