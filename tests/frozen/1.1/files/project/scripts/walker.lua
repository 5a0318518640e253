return { properties = { speed = 1 }, update = function(self, dt) self.entity.position = self.entity.position + vec3(self.speed * dt, 0, 0) end }
