-- `mortise plugin test .` runs each script in this folder in an editor of its own.

editor.run("{id}.add")
local pickup = scene.find("Pickup")
assert(pickup:get("{id}.Pickup").points == 10)

editor.click("Double")
assert(pickup:get("{id}.Pickup").points == 20)

editor.undo()
assert(pickup:get("{id}.Pickup").points == 10)
