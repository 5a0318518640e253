-- Draws a fence with the tool, and edits it with its handles and in the Inspector.

local function count(fence, name)
  local found = 0
  for _, child in ipairs(fence.children) do found = found + (child.name == name and 1 or 0) end
  return found
end

editor.click("Fence")
for _, corner in ipairs({ { -2, 0, 0 }, { 2, 0, 0 }, { 2, 0, 2 } }) do editor.click(editor.on_screen(corner)) end
editor.press("Enter")
local fence = scene.find("Fence")
assert(fence.position:distance({ -2, 0, 0 }) < 0.01)
assert(count(fence, "Post") == 6 and count(fence, "Rail") == 4)

-- A corner's handle takes the drag from the tool. The drag and the rebuild are one undo step.
editor.drag(editor.on_screen({ 2, 0, 2 }), editor.on_screen({ 2, 0, 1 }))
assert(fence:get("Fence").corners[3]:distance({ 4, 0, 1 }) < 0.01 and count(fence, "Post") == 5)
editor.undo()
assert(count(fence, "Post") == 6)
editor.redo()

scene.spawn("Gate", fence)
editor.type("Spacing", "0.7")
assert(count(fence, "Post") == 9 and count(fence, "Gate") == 1)

-- After Enter, a click starts another fence.
editor.click(editor.on_screen({ -1, 0, 2 }))
assert(#scene.with("Fence") == 2)
