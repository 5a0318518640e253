-- Opens once the scene has no coins left, and then takes the player to another scene.

local Portal = {
  properties = {
    to = property.text("scenes/vault.scene.ron", { doc = "The scene that it leads to." }),
    glow = property.entity({ doc = "What is switched on while it is open." }),
  },
}

function Portal:update()
  local is_open = #scene.with("Pickup") == 0
  if is_open and not self.glow.active then
    self.glow.active = true
    audio.play("assets/sounds/portal.wav")
    require("screen").say("The ring is open. Step up to it!")
  end
  if is_open and self.has_player then scene.load(self.to) end
end

function Portal:trigger_enter(other)
  if other:has("Character") then self.has_player = true end
end

function Portal:trigger_exit(other)
  if other:has("Character") then self.has_player = false end
end

return Portal
