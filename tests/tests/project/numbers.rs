//! The quick way in which Lua reads and writes numbers must do just what the general way does. An index, even 1, makes a
//! call take the general way.

use crate::studio::*;

const GAUGE: &str = "plugin.component('Gauge', { place = vec2(1, 2), tint = color(1, 0, 0), axis = vec4() })
    plugin.component('Mixed', { label = 'a', size = vec3(1, 1, 1), count = property.integer(3) })";

#[test]
fn every_form_of_a_write_gives_the_same_value_or_the_same_error() {
    let studio = Studio::new();
    studio.lua_plugin("gauge", GAUGE).unwrap();
    let script = r#"
        local cases = {
          Transform = { { position = vec3(0.1, -2, 3e9) }, { scale = { 1, 2, 3 }, rotation = { x = 4, y = 5, z = 6 } }, {},
            { position = { 1, 2 } }, { position = { 1, 2, 3, 4 } }, { position = { 1, "2", 3 } }, { position = vec2(1, 2) },
            { scale = vec3(2, 2, 2), position = vec3(0 / 0, 0, 0) }, { scale = vec3(2, 2, 2), position = vec3(1e39, 0, 0) },
            { position = vec3(1, 1, 1), size = 2 }, { position = 1 }, { position = false }, { position = { 1, 2, 3, x = 4 } } },
          Gauge = { { tint = { 0, 1, 0 } }, { tint = color(0, 0, 1, 0.5), place = { 7, 8 } }, { axis = vec4(1, 2, 3, 4) }, { tint = vec4(1, 1, 0, 1) } },
          Mixed = { { size = vec3(2, 3, 4) }, { size = vec3(2, 3, 4), count = 4 }, { label = 5 } },
          Light = { { intensity = 2 }, { intensity = "2" }, { range = 0.3, color = color(0, 1, 0) }, { intensity = true } },
        }
        local function shown(value)
          if type(value) ~= "table" or getmetatable(value) then return tostring(value) end
          local parts = {}
          for key, part in pairs(value) do parts[#parts + 1] = key .. "=" .. shown(part) end
          table.sort(parts)
          return table.concat(parts, " ")
        end
        local count = 0
        for name, writes in pairs(cases) do
          for _, fields in ipairs(writes) do
            local function outcome(index)
              local entity = scene.spawn("Same")
              if name ~= "Transform" then entity:add(name) end
              local _, result = pcall(function() return entity:set(name, fields, index) == entity end)
              return tostring(result) .. " " .. shown(entity:get(name, index))
            end
            assert(outcome(nil) == outcome(1), outcome(nil) .. "\n" .. outcome(1))
            count = count + 1
          end
        end
        return count"#;
    assert_eq!(studio.lua(script), "24");
}

#[test]
fn a_number_reads_back_as_it_was_typed() {
    let script = "local entity = scene.spawn('It') math.randomseed(1)
        for _ = 1, 5000 do
          local typed = tonumber(('%de%d'):format(math.random(-999999, 999999) // 10 ^ math.random(0, 5) // 1 | 0, math.random(-14, 0)))
          entity.position = { typed, 0, 0 }
          assert(entity.position.x == typed, typed)
        end
        return entity.position.y";
    assert_eq!(Studio::new().lua(script), "0.0");
}

#[test]
fn names_of_any_length_work_also_in_a_coroutine() {
    let (studio, long) = (Studio::new(), "a".repeat(41));
    let declared =
        format!("plugin.component('Short', {{ {long} = vec2(1, 2) }}) plugin.component('L{long}', {{ at = vec2() }})");
    studio.lua_plugin("long", &declared).unwrap();
    let script = format!(
        "return coroutine.wrap(function()
          local entity = scene.spawn('It'):add('Short'):add('L{long}')
          entity:set('Short', {{ {long} = vec2(3, 4) }}):set('L{long}', {{ at = vec2(5, 6) }})
          entity.scale = entity.scale * 7
          return entity:get('Short').{long}.y + entity:get('L{long}').at.y * 10 + entity.scale.z * 100
        end)()"
    );
    assert_eq!(studio.lua(&script), "764.0");
}

#[test]
fn writes_are_undone_and_become_overrides_and_follow_a_reloaded_type() {
    let studio = Studio::new();
    studio.lua_plugin("gauge", GAUGE).unwrap();
    studio.lua("lamp() f('Bulb'):add('Gauge'):set('Gauge', { place = { 3, 4 } }) f('Bulb').position = vec3(0, 2, 0) editor.save()");
    studio.lua_plugin("gauge", "plugin.component('Gauge', { axis = vec3(), place = vec2() })").unwrap();
    studio.reopen(SCENE);
    studio.lua("f('Bulb'):set('Gauge', { place = { 5, 6 } })");
    let read = "local own = f('Bulb'):get('Gauge') return own.place, own.tint, f('Bulb').position.y";
    assert_eq!(studio.lua(read), "vec2(5, 6)\tnil\t2.0");
    studio.undo();
    assert_eq!(studio.lua(read), "vec2(3, 4)\tnil\t2.0");
    assert!(
        studio
            .lua("failure(function() return f('Bulb').positon end)")
            .ends_with(":1: attempt to get an unknown field 'positon'")
    );
    assert!(
        studio
            .lua("failure(function() f('Bulb').positon = 1 end)")
            .ends_with(":1: attempt to set an unknown field 'positon'")
    );
}

#[test]
fn a_vector_made_the_quick_way_is_an_ordinary_table_however_often_garbage_is_collected() {
    let script = "local entity, kept = scene.spawn('It'), {}
        for _, mode in ipairs({ 'generational', 'incremental' }) do
          collectgarbage(mode)
          for step = 1, 3000 do
            entity.position = { z = 3, y = -step, x = step + 0.5 }
            local at = entity.position * 2 - vec3(1, 0, 0)
            if step % 7 == 0 then collectgarbage('step') end
            if step % 2 == 0 then at.y = nil at.name = 'n' .. step at.y = -2 * step end
            kept[step] = at
          end
          collectgarbage()
          for step, at in ipairs(kept) do
            local count = 0
            for _ in next, at do count = count + 1 end
            assert(at.x == 2 * step and at.y == -2 * step and at.z == 6 and count == 4 - step % 2, step)
            assert(pcall(function() entity.position = at end) == (count == 3), step)
          end
        end
        local hollow, worded = vec3(1, 2, 3), vec3(1, 2, 3)
        hollow.y, worded.z = nil, 'far'
        assert(not pcall(function() entity.position = hollow end) and not pcall(function() entity.position = worded end))
        return entity.position, (vec2(math.maxinteger, 3) + 1).x == math.mininteger, (vec2(4, 3) / 1).x";
    assert_eq!(Studio::new().lua(script), "vec3(5998, -5998, 6)\ttrue\t4.0");
}

#[test]
fn arithmetic_keeps_whole_numbers_and_blames_the_scripts_line() {
    let studio = Studio::new();
    let quick =
        studio.lua("(vec3(1, 2, 3) + vec3(1, 1, 1)).x, 2 * vec2(1, 2), vec4(2, 4, 6, 8) / 2 - 1, color(1, 1, 0) * 0.5");
    assert_eq!(quick, "2\tvec2(2, 4)\tvec4(0, 1, 2, 3)\tcolor(0.5, 0.5, 0, 0.5)");
    assert_eq!(studio.lua("vec3(1) + { 1, 2, 3 }, { x = 6, y = 8 } / vec2(2, 4)"), "vec3(2, 2, 3)\tvec2(3, 2)");
    let stray =
        "local it, at = scene.spawn('A'), vec3(1, 2, 3) at.X = 5 return failure(function() it.position = at end)";
    assert!(studio.lua(stray).contains("needs all its numbers"));
    for wrong in ["vec3() + vec4()", "vec3() * 'a'", "vec3(1, true)", "vec3():dot(nil)"] {
        let error = studio.lua(&format!(r#"failure(load("\nlocal it = {wrong}", "=mine"))"#));
        assert!(error.starts_with("mine:2: ") && error.contains("a vec3"), "{wrong}: {error}");
    }
}
