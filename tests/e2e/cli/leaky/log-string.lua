-- A log is kept as one string, which each line replaces with a longer one.
local log = ""

function round()
  log = log .. "handled\n" -- leaks
end
