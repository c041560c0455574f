local input = require("hotwick.input")
local motion = require("motion")
local sounds = require("sounds")
local world = require("hotwick.world")

---@class Button
---@field entity hotwick.Entity
---@field label? string
---@field scene? string Where it leads.
---@field other_key? string Presses it, as well as the key in its data.
---@field size number
local Button = {}

function Button:start()
    self.entity.text = self.label or self.entity.text
    self.size = self.entity:scale()
end

function Button:update()
    if self.other_key and input.pressed(self.other_key) and self.entity.parent.visible then
        self:on_click()
    end
end

function Button:on_click()
    sounds.click()
    motion.pop(self.entity, 0.85 * self.size, self.size)
    if self.scene then
        assert(world.find("curtain")):behaviour("curtain"):leave(self.scene)
    end
end

return Button
