-- Walks and jumps. The Character component makes it slide along walls, climb steps and push things.

local Player = {
  properties = {
    speed = property.number(4, { min = 0, step = 0.05, unit = "m/s" }),
    jump = property.number(6.5, { min = 0, step = 0.05, unit = "m/s", doc = "How fast it leaves the ground." }),
  },
}

local GRAVITY, DEEPEST = 18, -3

function Player:awake()
  self.home, self.walk, self.rising = self.entity.position, vec3(), 0
end

function Player:update(dt)
  local wanted = vec3(input.axis("left", "right"), 0, input.axis("up", "down"))
  if wanted:length() > 1 then wanted = wanted:normalized() end
  self.walk = self.walk:lerp(wanted * self.speed, 1 - math.exp(-14 * dt))
  if self.grounded and input.pressed("jump") then
    self.rising = self.jump
    audio.play("assets/sounds/jump.wav")
  end

  self.rising = self.rising - GRAVITY * dt
  self.grounded = physics.move(self.entity, (self.walk + vec3(0, self.rising, 0)) * dt).grounded
  if self.grounded and self.rising < 0 then self.rising = 0 end
  if self.walk:length() > 0.2 then self.entity:look_at(self.entity.position + self.walk) end

  if self.entity.position.y < DEEPEST then
    self.entity.position, self.rising = self.home, 0
    director.shake(0.1, 0.3)
  end
end

return Player
