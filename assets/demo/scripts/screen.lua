-- The texts and the menu that are fixed to the screen. They are all in one prefab.

local screen = {}

function screen.show()
  scene.instantiate("prefabs/screen.prefab.ron")
end

function screen.write(name, text)
  scene.find(name):set("Text", { text = text })
end

function screen.say(text)
  screen.write("Message", text)
end

function screen.has_menu()
  return scene.find("Menu").active
end

--- Shows the menu under a heading. With no heading, it hides the menu.
function screen.menu(heading)
  scene.find("Menu").active = heading ~= nil
  scene.find("Player"):set_enabled("Script", heading == nil)
  screen.write("Heading", heading or "")
end

return screen
