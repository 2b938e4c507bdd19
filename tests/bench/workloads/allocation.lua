-- Work that does little but allocate. Most tasks run for about a tenth of a second.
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

local function records(count, kept)
  local recent = {}
  for i = 1, count do
    local item = setmetatable({ id = i, name = "item " .. i, tags = { i, i + 1 } }, Item)
    item.get_id = function() return item.id end
    recent[i % kept + 1] = item
  end
end

function tasks.records() records(100000, 5000) end

-- A live heap forty times as large, of 1.4 million blocks.
function tasks.large() records(500000, 200000) end

local function chain(length)
  return { length > 0 and chain(length - 1) }
end

function tasks.deep()
  for _ = 1, 100 do chain(5000) end
end

local function visit(node, depth)
  coroutine.yield({ node = node, depth = depth })
  for _, child in ipairs(node) do visit(child, depth + 1) end
end

function tasks.generators()
  local root = tree(12)
  for _ = 1, 32 do
    for _ in coroutine.wrap(function() visit(root, 0) end) do end
  end
end

-- A real program. Debian installs it for Lua 5.1 only, but it is written for every release.
function tasks.luacheck()
  package.path = "/usr/share/lua/5.1/?.lua;/usr/share/lua/5.1/?/init.lua"
  local file <close> = assert(io.open("/usr/share/lua/5.4/pl/xml.lua"))
  local source = file:read("a")
  require("luacheck").check_strings({ source, source, source })
end
