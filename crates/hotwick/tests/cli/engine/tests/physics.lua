local spy, test, world = require("spy"), require("hotwick.test"), require("hotwick.world")

local function floor()
    return world.create({ name = "floor", position = { 0, -0.5 }, collider = { box = { 100, 1 } } })
end

local function ball(y, watch, body)
    return world.create({
        name = "ball",
        position = { 0, y },
        body = body or {},
        collider = { circle = 0.5 },
        behaviours = { spy = { watch = watch } },
    })
end

test.case("a body falls as gravity says and keeps its velocity", function()
    local falling = ball(0, "none", { velocity = { 2, 5 } })
    local floating = world.create({ body = { gravity_scale = 0, velocity = { 0, 1 } } })
    test.step(60)
    test.near(falling.x, 2)
    test.near(falling.vy, -5)
    test.near(falling.y, 0, 0.1)
    test.near(floating.y, 1)
end)

test.case("an impulse is divided by the collider's area", function()
    local box = world.create({ body = { gravity_scale = 0 }, collider = { box = { 2, 2 } } })
    box:apply_impulse(8, 0)
    test.step(2)
    test.near(box.vx, 2)
end)

test.case("a collision is entered, stayed in and left", function()
    floor()
    local e = ball(1, "collision")
    test.step(300)
    test.near(e.y, 0.5, 0.02)
    test.equal(spy.take(), { "ball on_collision_enter floor", "ball on_collision_stay floor" })
    e.vy = 5
    test.step(10)
    local calls = spy.take()
    test.equal(calls[#calls], "ball on_collision_exit floor")
end)

test.case("a trigger reports and stops nothing", function()
    world.create({ name = "zone", collider = { box = { 1, 1 }, trigger = true } })
    local e = ball(2, "on_")
    test.step(90)
    test.equal(spy.take(), { "ball on_trigger_enter zone", "ball on_trigger_stay zone", "ball on_trigger_exit zone" })
    test.near(e.vy, -15)
end)

test.case("destroying one side ends the contact, and wakes the other", function()
    local ground, e = floor(), ball(0.5, "exit")
    test.step(300)
    ground:destroy()
    test.equal(spy.take(), { "ball on_collision_exit floor" })
    test.step(30)
    assert(e.y < 0)
end)

test.case("a child's collider is carried, scaled, and reported to the body", function()
    floor()
    local cart = world.create({
        name = "cart",
        position = { 0, 5 },
        scale = { -2, 2 },
        body = { fixed_rotation = true },
        behaviours = { spy = { watch = "enter" } },
        children = { { position = { 0, -1 }, collider = { box = { 1, 0.5 } } } },
    })
    test.step(120)
    test.near(cart.y, 2.5, 0.02)
    test.equal({ spy.take(), cart.angle }, { { "cart on_collision_enter floor" }, 0 })
end)

test.case("scripts move kinematic bodies and plain colliders", function()
    local zone = world.create({ name = "zone", position = { 50, 0 }, collider = { circle = 1, trigger = true } })
    local e = ball(0, "enter", { kind = "kinematic", velocity = { 1, 0 } })
    test.step(60)
    test.equal({ spy.take(), e.y }, { {}, 0 })
    zone.x = e.x
    test.step(2)
    test.equal(spy.take(), { "ball on_trigger_enter zone" })
end)

test.case("a bouncy ball comes back up and a fast one does not tunnel", function()
    floor()
    local bouncy = world.create({ position = { 9, 2 }, body = {}, collider = { circle = 0.5, bounce = 1 } })
    local bullet = ball(20, "none", { velocity = { 0, -350 }, fast = true })
    test.step(66)
    test.near(bouncy.y, 2, 0.2)
    assert(bullet.y > 0)
end)

test.case("a frozen world stands still and then goes on", function()
    local e = ball(0, "none", { velocity = { 6, 0 } })
    world.set_frozen(true)
    test.step(30)
    test.equal(e.x, 0)
    world.set_frozen(false)
    test.step(10)
    test.near(e.x, 1)
end)

test.case("a box slides over the seams between tiles, and is stopped by a step", function()
    for x = -2, 60 do
        world.create({ position = { x, -0.5 }, collider = { box = { 1, 1 } } })
    end
    world.create({ position = { 50, 0.05 }, collider = { box = { 1, 0.1 } } })
    for _, speed in ipairs({ 1, 5, 20, 45 }) do
        local box = world.create({
            position = { 0, 2 },
            body = { fixed_rotation = true },
            collider = { box = { 0.8, 1 }, friction = 0 },
        })
        test.step(60)
        for _ = 1, 180 do
            box.vx = speed
            test.step()
        end
        test.near(box.x, math.min(3 * speed, 49.1), 0.1 + speed * 0.03)
        test.near(box.y, 0.5, 0.02)
        box:destroy()
    end
end)

test.case("bodies may be very slow or very fast, and a fast one meets a thin trigger", function()
    world.create({ name = "wire", position = { 105, 9 }, collider = { box = { 0.1, 1 }, trigger = true } })
    local slow = ball(0, "none", { gravity_scale = 0, velocity = { 0.02, 0 } })
    local fast = ball(9, "on_", { gravity_scale = 0, velocity = { 1200, 0 }, fast = true })
    test.step(120)
    test.near(slow.x, 0.04)
    test.near(fast.x, 2400, 0.1)
    test.equal(spy.take(), { "ball on_trigger_enter wire", "ball on_trigger_exit wire" })
end)

test.case("both sides hear of a contact, whichever is destroyed in it", function()
    for _, destroyer in ipairs({ 1, 2 }) do
        for _, victim in ipairs({ 1, 2 }) do
            local balls, heard = { ball(0, "none"), ball(0.5, "none") }, {}
            for index, e in ipairs(balls) do
                e:behaviour("spy").on_collision_enter = function(_, other)
                    heard[index] = other.alive
                    if index == destroyer then
                        balls[victim]:destroy()
                    end
                end
            end
            test.step(2)
            test.equal(heard, { true, true })
            balls[3 - victim]:destroy()
        end
    end
end)
