//! The limits of a game's scripts, of the prompt and of `os.exit`.

use crate::assert_no_problems;
use crate::play::{GAME, project, said, save};
use mortise_tests::*;

/// Runs each body as an update, beside a harmless script that must go on, and requires one error.
#[track_caller]
fn stopped(cause: &str, bodies: &[&str]) {
    let editor = project(Setup::only(GAME), &[("good.lua", "return { update = function() print('alive') end }")]);
    editor.lua("scripted('Bad', 'bad.lua'); scripted('Good', 'good.lua')");
    for (index, body) in bodies.iter().enumerate() {
        let source = format!(
            "local function spin() while true do end end return {{ update = function(self) {body} print('escaped') end }}"
        );
        save(&editor, "bad.lua", &source);
        assert_eq!(
            said(&editor, "editor.play(); editor.step(1); editor.step(1); editor.stop()"),
            "alive, alive",
            "{body}"
        );
        let problems = &editor.problems()[index..];
        assert!(
            matches!(problems, [one] if one.starts_with("scripts/bad.lua:") && one.contains(cause)),
            "{body}: {problems:?}"
        );
    }
}

#[test]
fn an_endless_loop_is_stopped_however_it_is_wrapped() {
    stopped(
        ":1: it ran for more than",
        &[
            "spin()",
            "while true do pcall(spin) end",
            "xpcall(spin, spin)",
            "xpcall(error, spin)",
            "while true do coroutine.resume(coroutine.create(spin)) end",
            "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = spin }); spin() end)()",
            "local meta = {}; function meta.__close() local a <close>, b = setmetatable({}, meta); \
             local c <close> = setmetatable({}, meta); spin() end; meta.__close()",
            "table.sort({ 1, 2, 3 }, spin)",
            "while true do self.entity:has('Script') end",
        ],
    );
}

#[test]
fn library_functions_cannot_outrun_the_limit() {
    stopped(
        ":1: it ran for more than",
        &[
            "string.rep('', math.maxinteger)",
            "local _ = ('a'):rep(1e6):find('[' .. ('b'):rep(99) .. 'a]*c')",
            "local _ = ('a'):rep(60):gsub(('[aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]*'):rep(30) .. 'b', '')",
            "local _ = ('a'):rep(4e6):find(('a'):rep(2e6) .. 'b', 1, true)",
            "table.move({}, 1, 1 << 60, 2)",
            "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)",
            "table.remove(setmetatable({}, { __len = function() return 1 << 60 end }), 1)",
            "table.sort(setmetatable({}, { __len = function() return 1 << 30 end }))",
        ],
    );
    stopped("__gc", &["setmetatable({}, { __gc = spin })"]);
    stopped("attempt to index", &["getmetatable(self).__gc = spin", "getmetatable(vec3()).__gc = spin"]);
    stopped("stack overflow", &["local function deep() return 1 + deep() end deep()"]);
    stopped(
        "larger than",
        &["local t = ('x'):rep(1e6); for _ = 1, 25 do t = { t, t } end; self.entity:set('Script', { t = t })"],
    );
}

#[test]
fn runaway_memory_is_stopped_and_the_other_scripts_have_room() {
    stopped(
        "256 MiB",
        &[
            "local _ = ('x'):rep(1 << 30)",
            "local text = 'x'; while true do pcall(function() text = text .. text end) end",
            "self.hoard = {}; local piece = ('x'):rep(1e6); for i = 1, 1e9 do self.hoard[i] = piece .. i end",
            "hoard = {}; local piece = ('x'):rep(1e6); for i = 1, 1e9 do hoard[i] = piece .. i end",
        ],
    );
}

#[test]
fn many_entities_with_one_endless_loop_are_all_stopped() {
    let editor = project(Setup::only(GAME), &[("a.lua", "return { start = function() while true do end end }")]);
    editor.lua("for _ = 1, 200 do scripted('A', 'a.lua') end; editor.play(); editor.step(1)");
    assert_eq!(editor.problems().iter().filter(|problem| problem.contains("50000 instructions")).count(), 197);
}

#[test]
fn there_is_no_way_to_files_processes_libraries_or_bytecode() {
    let script = "for _, name in ipairs({ 'editor', 'io', 'os', 'package', 'load', 'loadfile', 'dofile' }) do
          assert(_G[name] == nil, name)
        end
        assert(string.dump == nil and debug.sethook == nil and debug.getregistry == nil)
        for _, name in ipairs({ 'io', 'os', '../outside', '..outside', '/outside', 'project.ron', 'compiled' }) do
          assert(not pcall(require, name), name)
        end
        print('sealed')
        return {}";
    let editor = project(Setup::only(GAME), &[("a.lua", script)]);
    let outside = editor.sandbox.write("outside.lua", "print('outside')");
    let compiled = editor.sandbox.path("p/scripts/compiled.lua");
    editor.lua(&format!("io.open([[{}]], 'wb'):write(string.dump(function() end)):close()", compiled.display()));
    assert_eq!(said(&editor, "scripted('A', 'a.lua'); editor.play()"), "sealed");
    assert_no_problems(&editor);
    for path in ["../outside.lua", outside.to_str().unwrap(), "project.ron"] {
        assert_eq!(
            said(&editor, &format!("scene.spawn('B'):add('Script', {{ script = [[{path}]] }}); editor.step(1)")),
            ""
        );
        assert!(editor.problems().last().unwrap().contains("inside the project"));
    }
}

#[test]
fn the_guarded_library_gives_what_luas_own_does() {
    let script = r#"
        math.randomseed(7)
        local function pick(pieces, most)
          local text = ""
          for _ = 1, math.random(0, most) do text = text .. pieces[math.random(#pieces)] end
          return text
        end
        local PIECES = { "a", "b", ".", "%a", "%d", "%z", "%S", "[ab]", "[^a]", "[a-c%d]", "[]]", "*", "+", "-", "?", "(", ")", "()", "^",
          "$", "%b()", "%f[a]", "%1", "%", "[", "]" }
        local sum = 0
        local function note(ok, ...)
          local text = ok and table.concat({ ... }, ",") or "refused"
          for index = 1, #text do sum = (sum * 31 + text:byte(index)) % 1000000007 end
        end
        for _ = 1, 3000 do
          local text, pattern = pick({ "a", "b", "1", "(", ")", "]" }, 8), pick(PIECES, 5)
          note(pcall(string.find, text, pattern, math.random(-3, 4)))
          note(pcall(string.gsub, text, pattern, "<%0>"))
          local list = { 3, 1, 2 }
          note(pcall(table.insert, list, math.random(0, 5), 9))
          note(pcall(table.remove, list, math.random(0, 6)))
          note(true, table.remove(list), table.unpack(list))
        end
        print(sum)"#;
    let editor = project(Setup::only(GAME), &[("a.lua", script)]);
    assert_eq!(said(&editor, "scripted('A', 'a.lua'); editor.play()"), editor.sandbox.lua(script).ok().trim());
}

#[test]
fn random_numbers_and_the_order_of_pairs_are_the_same_in_every_run() {
    let script = "local keys = {}
        for key in pairs({ 'x', delta = 1, alpha = 1, [9] = 1, charlie = 1, bravo = 1 }) do keys[#keys + 1] = key end
        print(table.concat(keys, ' '), math.random(1 << 40))";
    let editor = project(Setup::only(GAME), &[("a.lua", script)]);
    let first = said(&editor, "scripted('A', 'a.lua'); editor.play()");
    assert!(
        first.starts_with("1 9 alpha bravo charlie delta ") && said(&editor, "editor.stop(); editor.play()") == first
    );
}

#[test]
fn the_prompt_outlives_an_endless_loop_and_an_exit() {
    let editor = Setup::only(&["lua"]).headless();
    let endless = editor.editor.run::<String>("lua.eval", ("kept = 5; while true do pcall(error) end".to_owned(),));
    assert!(endless.unwrap_err().to_string().contains("more than 10 seconds"));
    editor.lua("pcall(os.exit, 3); kept = 6");
    assert_eq!(editor.lua("kept"), "5");
}

#[test]
fn exit_ends_only_its_script_in_an_off_screen_editor() {
    let editor = Setup::only(&["lua"]).window();
    let run = |code: &str| {
        let script = editor.sandbox.write("t.lua", format!("{code}; error('went on')"));
        editor.editor.run::<()>("lua.run", (script.to_str().unwrap().to_owned(),))
    };
    assert!(run("os.exit()").is_ok() && run("pcall(os.exit, true)").is_ok());
    assert!(run("editor.transaction('T', function() os.exit(3) end)").unwrap_err().to_string().contains("status 3"));
    assert_eq!(editor.sandbox.lua("os.exit(3)").status, Some(3));
}
