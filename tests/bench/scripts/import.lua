-- Imports a model, and reads every triangle of it so that nothing is left for later.
local started = editor.now()
editor.import(arg[1])
assert(editor.run("geometry.measure").triangles == 999698)
print("import", editor.now() - started)
