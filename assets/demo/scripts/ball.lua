-- The player: a ball that rolls, hops and bounces off things.

local island = require("island")

local Ball = {
  properties = {
    acceleration = property.number(22, { min = 0, step = 0.1, doc = "How hard the keys push it." }),
    drag = property.number(4, { min = 0, step = 0.05, doc = "How quickly it slows down." }),
    hop = property.number(6.5, { min = 0, step = 0.05, unit = "m/s", doc = "How fast it leaves the ground." }),
  },
}

local RADIUS, GRAVITY = 0.35, 18

local function held(key, other) return (input.down(key) or input.down(other)) and 1 or 0 end

function Ball:awake()
  self.velocity, self.rising = vec3(), 0
end

--- Throws it away from a point.
function Ball:knock(from)
  local away = self.entity:world_position() - from
  self.velocity, self.rising = vec3(away.x, 0, away.z + 0.01):normalized() * 9, 5
end

function Ball:update(dt)
  local position = self.entity:get("Transform").position
  local push = vec3(held("D", "ArrowRight") - held("A", "ArrowLeft"), 0, held("S", "ArrowDown") - held("W", "ArrowUp"))
  local grounded = position.y <= RADIUS
  local drag = self.drag * (grounded and island.is_water(position) and 2.5 or 1)
  self.velocity = (self.velocity + push:normalized() * self.acceleration * dt) * math.exp(-drag * dt)
  if grounded and input.pressed("Space") then self.rising = self.hop end

  position = position + self.velocity * dt
  position.y = math.max(RADIUS, position.y + (self.rising - GRAVITY * dt / 2) * dt)
  self.rising = position.y > RADIUS and self.rising - GRAVITY * dt or 0

  local out, depth = island.overlap(position, RADIUS)
  if out then
    position = position + out * depth
    self.velocity = self.velocity - out * math.min(0, self.velocity:dot(out)) * 1.6
  end
  self.entity:set("Transform", { position = position })
end

return Ball
