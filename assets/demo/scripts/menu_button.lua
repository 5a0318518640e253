-- One of the menu's buttons. It starts the game again, or quits.

local MenuButton = { properties = { quits = false } }

function MenuButton:click()
  if self.quits then return game.quit() end
  for _, name in ipairs({ "coins", "seconds", "has_won" }) do game.set(name, nil) end
  scene.load("scenes/main.scene.ron")
end

return MenuButton
