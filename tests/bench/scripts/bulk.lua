-- Times whole-scene operations. Arguments: a scene, and a file to save it to.
local function timed(name, work)
  local started = editor.now()
  work()
  print(name, editor.now() - started)
end

timed("open", function() editor.open(arg[1]) end)
print("memory", assert(io.open("/proc/self/status")):read("a"):match("VmHWM:%s*(%d+)"))
local count = scene.count()
timed("save", function() editor.save(arg[2]) end)
-- Deleting comes before duplicating. Otherwise it would find the duplicate's freed memory in a small scene, and not in a large.
editor.select(scene.roots())
timed("delete all", function() editor.run("hierarchy.delete") end)
assert(scene.count() == 0)
timed("undo", editor.undo)
assert(scene.count() == count)
editor.select(scene.roots())
timed("duplicate all", function() editor.run("hierarchy.duplicate") end)
assert(scene.count() == 2 * count)
