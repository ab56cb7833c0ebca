local folder = require "spec.support.folder"

-- Plays the terminal: starts the prompt in a process group of its own, and interrupts that group
-- once the driver runs a child, as PoCL does to link a kernel, or else when the loop is reached.
local SESSION = [[
XDG_CACHE_HOME=$PWD/cache POCL_CACHE_DIR=$PWD/cache setsid "${LUA:-lua5.4}" -i <typed >shown 2>&1 &
prompt=$!
until [ -n "$(cat /proc/$prompt/task/*/children)" ] || [ -e looping ]; do
  kill -0 $prompt || break
done 2>/dev/null
kill -INT -$prompt
wait $prompt
status=$?
rm -rf cache
exit $status
]]

it("Ctrl-C during a first build leaves the prompt usable", function()
  local _ <close> = folder.enter()
  folder.write("session", SESSION)
  folder.write("typed", [[
ca = require "clarray"; x = ca.array { 3, 4 }
print(-x); io.open("looping", "w"):close(); while true do end
-x
]])
  local survived = os.execute "timeout 100 sh session"
  local shown = folder.read "shown"
  assert(survived, shown)
  assert.matches("interrupted!.*array%(%[%-3, %-4%], dtype=int64%)", shown)
end)
