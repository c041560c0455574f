-- Bunnymark. xvfb-run -a love . N on|off set|add|draw|ffi
-- Times are main-thread CPU (CLOCK_THREAD_CPUTIME_ID), median of 40 frames after 10 of warm-up.
-- "script" = move every sprite + fill the SpriteBatch + flush (vertex upload).
-- "draw" = the draw call + present. llvmpipe shades vertices on the calling thread, so this
-- is software-GPU work and is reported apart. Mode "draw" (no batch) cannot separate the two.
-- Mode "ffi" is the expert path: FFI writes into a ByteData, drawn as one instanced mesh.
local ffi = require "ffi"
ffi.cdef "typedef struct { long s, ns; } ts; int clock_gettime(int, ts *);"
local ts = ffi.new "ts"
---@return number
local function cpu() ffi.C.clock_gettime(3, ts); return tonumber(ts.s) * 1e3 + tonumber(ts.ns) / 1e6 end
---@param t number[]
---@return number
local function median(t) table.sort(t); return t[math.ceil(#t / 2)] end

function love.run()
  local a = love.arg.parseGameArguments(arg)
  local N, useJit, mode = tonumber(a[1]) or 10000, a[2] ~= "off", a[3] or "set"
  if useJit then jit.on() else jit.off(); jit.flush() end
  local g = love.graphics
  local px = love.image.newImageData(1, 1); px:setPixel(0, 0, 1, 1, 1, 1)
  local img = g.newImage(px)
  local batch, B, dt = g.newSpriteBatch(img, N, "stream"), {}, 1 / 60
  math.randomseed(1)
  for i = 1, N do
    B[i] = { x = math.random() * 64, y = math.random() * 64,
      vx = math.random() * 60 - 30, vy = math.random() * 60 - 30 }
    batch:add(0, 0)
  end
  local call = ({ set = "batch:set(i, x, y)", add = "batch:add(x, y)", draw = "draw(img, x, y)",
    ffi = "out[2*i-2], out[2*i-1] = x, y" })[mode]
  local step = assert(loadstring([[
    local B, N, dt, batch, draw, img, out = ...
    for i = 1, N do
      local b = B[i]
      local x, y = b.x + b.vx * dt, b.y + b.vy * dt
      if x < 0 or x > 64 then b.vx = -b.vx end
      if y < 0 or y > 64 then b.vy = -b.vy end
      b.x, b.y = x, y
      ]] .. call .. " end"))
  local data = love.data.newByteData(N * 8)
  local out = ffi.cast("float*", data:getFFIPointer())
  local inst = g.newMesh({ { "Pos", "float", 2 } }, N, "points", "stream")
  local quad = g.newMesh({ { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }, "fan", "static")
  quad:attachAttribute("Pos", inst, "perinstance")
  if mode == "ffi" then
    g.setShader(g.newShader "attribute vec2 Pos;\nvec4 position(mat4 m, vec4 v) { return m * (v + vec4(Pos, 0, 0)); }")
  end
  local S, D = {}, {}
  for f = 1, 50 do
    love.event.pump(); g.clear()
    local t0 = cpu()
    if mode == "add" then batch:clear() end
    step(B, N, dt, batch, g.draw, img, out)
    if mode == "ffi" then inst:setVertices(data); inst:flush() else batch:flush() end
    local t1 = cpu()
    if mode == "ffi" then g.drawInstanced(quad, N) elseif mode ~= "draw" then g.draw(batch) end
    g.present()
    if f > 10 then S[#S + 1], D[#D + 1] = t1 - t0, cpu() - t1 end
  end
  local s = median(S)
  print(("N=%d jit=%s mode=%s script=%.2f (min %.2f) draw=%.2f ms  %s")
    :format(N, tostring((jit.status())), mode, s, S[1], median(D), jit.version))
  return function() return 0 end
end
