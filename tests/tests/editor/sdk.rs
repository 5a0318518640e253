//! What a plugin can do through the SDK.

use mortise_tests::*;
use mortise_value::encode;

fn said(editor: &TestEditor, cursor: &mut u64) -> String {
    Vec::from_iter(
        editor.editor.log.read(cursor).into_iter().filter(|entry| entry.plugin == "f").map(|entry| entry.text),
    )
    .join(", ")
}

#[test]
fn a_whole_plugin_needs_no_unsafe_and_no_undo_code() {
    let editor =
        Setup::only(&["transform", "inspector"]).plugin(Fixture::compile("spinner", crate::SPINNER).unwrap()).window();
    editor.run("spinner.add", ());
    let entity = editor.entity("Spinner");
    editor.select(&[entity]);
    editor.type_into("Speed", "90");
    editor.click("Reverse");
    assert_eq!((editor.field(entity, "spinner.Spinner", "speed"), editor.steps().len()), (-90.0f32, 3));

    editor.begin_copy();
    editor
        .editor
        .call_encoded(
            "system",
            "spinner.spin",
            &encode(&(editor.editor.scenes.active().0, fields!(delta: 0.5)).to_value()),
        )
        .unwrap();
    assert_eq!(editor.field::<Vec3>(entity, "Transform", "rotation"), vec3(0.0, -45.0, 0.0));
}

#[test]
fn listeners_hear_every_event_also_on_undo() {
    let fixture = Fixture::new(
        "f",
        r#"#[derive(Component, Default)] struct C { x: u8 }
        #[listener] fn listen(event: &Event) {
            let name = format!("{event:?}");
            match event {
                Event::Logged(entry) => log::info!("Logged {}", entry.text),
                _ => log::info!("{}", name.split('(').next().unwrap()),
            }
        }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    let cursor = &mut 0;
    assert_eq!(said(&editor, cursor), "Reset, SceneChanged");
    let a = editor.spawn("A", None);
    editor.add(a, "C", fields!());
    editor.set(a, "C", fields!(x: 1));
    editor.edit(|document| document.rename(a, "B"));
    editor.select(&[a]);
    let forward = "EntityCreated, SceneChanged, ComponentAdded, SceneChanged, ComponentChanged, SceneChanged, EntityRenamed, SceneChanged, Selected";
    assert_eq!(said(&editor, cursor), forward);
    editor.run("history.jump", (0,));
    assert_eq!(
        said(&editor, cursor),
        "EntityRenamed, ComponentChanged, ComponentRemoved, Deselected, SelectionCleared, EntityDeleted, SceneChanged"
    );
    editor.editor.log.error("test", "hello");
    editor.editor.poll();
    editor.editor.poll();
    assert_eq!(said(&editor, cursor), "Logged hello");
}

#[test]
fn a_listeners_edit_joins_the_step_and_a_system_keeps_derived_data() {
    let fixture = Fixture::new(
        "f",
        r#"#[derive(Component, Default)] struct Side { length: f32 }
        #[derive(Component, Default)] #[component(derived)] struct Area { size: f32 }
        #[system(editing)] fn area(side: &Side) -> Area { log::info!("ran"); Area { size: side.length * side.length } }
        #[listener] fn equip(event: &Event, scene: Scene) -> Result<()> {
            match event {
                Event::EntityCreated(id) if !scene.entity(*id).has::<Side>() => scene.entity(*id).insert(Side { length: 2.0 }),
                _ => Ok(()),
            }
        }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    let [a, _] = ["A", "B"].map(|name| editor.spawn(name, None));
    let area = || editor.get(a, "Area").map(|area| area.to_string());
    assert_eq!((area().as_deref(), editor.steps().len()), (Some("(size: 4.0)"), 2));

    let cursor = &mut editor.editor.log.end();
    editor.set(a, "Side", fields!(length: 3));
    assert_eq!((area().as_deref(), said(&editor, cursor).as_str()), (Some("(size: 9.0)"), "ran"));
    editor.edit(|document| document.remove(a, "Side"));
    assert_eq!(area(), None);
    editor.run("history.jump", (2,));
    assert_eq!(area().as_deref(), Some("(size: 4.0)"));
    assert!(!editor.text().contains("Area") && editor.redo());

    editor.editor.tabs.open_instead(&editor.sandbox.write("a.scene.ron", editor.text())).unwrap();
    assert_eq!((area().as_deref(), editor.is_modified(), editor.problems()), (Some("(size: 9.0)"), false, vec![]));
}

#[test]
fn a_view_reads_and_writes_part_of_another_plugins_component() {
    let fixture = Fixture::new(
        "f",
        r#"#[derive(Component, Default)] #[component(view = "Transform")] struct Size { scale: Vec3 }
        #[command("f.grow")] fn grow(editor: &mut Editor, id: Entity, by: f32) -> Result<String> {
            editor.scene().entity(id).update(|size: &mut Size| size.scale *= by)?;
            Ok(editor.scene().entity(id).value("Transform")?.to_string())
        }
        #[inspector] fn inspect(ui: &mut Ui, size: &mut Size) { if ui.button("Flatten").clicked() { size.scale.y = 0.0 } }"#,
    );
    let editor = Setup::only(&["transform", "inspector"]).plugin(fixture.path()).window();
    let a = editor.spawn("A", None);
    editor.set(a, "Transform", fields!(position: Vec3::X));
    let grown = "(position: (1.0, 0.0, 0.0), rotation: (0.0, 0.0, 0.0), scale: (2.0, 2.0, 2.0))";
    assert_eq!(editor.run("f.grow", (a, 2)).as_str(), Some(grown));
    assert_eq!(
        editor.editor.run::<()>("f.grow", (a,)).unwrap_err().to_string(),
        "argument 2 (by): needs a number, but has None"
    );
    editor.select(&[a]);
    editor.click("Flatten");
    assert_eq!(
        ["position", "scale"].map(|name| editor.field::<Vec3>(a, "Transform", name)),
        [Vec3::X, vec3(2.0, 0.0, 2.0)]
    );
}

#[test]
fn a_task_hands_its_result_back_and_logs_have_a_place() {
    let fixture = Fixture::new(
        "f",
        r#"#[command("f.go")] fn go(editor: &mut Editor) {
            log::warn!(target: "baking", "starting");
            editor.spawn_task(|_| "Baked".to_owned(), |editor, name| editor.scene().spawn(&name)?.spawn_child("Crumb").map(drop));
        }
        #[on_unload] fn bye() { log::info!("bye") }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    editor.run("f.go", ());
    editor.wait_until(|editor| editor.outline() == "Baked(Crumb)");
    assert_eq!(editor.steps(), ["Create Baked"]);
    let entry = &editor.log()[0];
    assert_eq!((entry.level, entry.category.as_str(), entry.file.as_str(), entry.line), (2, "baking", "lib.rs", 2));
    editor.run("plugins.enable", ("f".to_owned(), false));
    assert_eq!(said(&editor, &mut 0), "starting, bye");
}

#[test]
fn tasks_and_waiting_commands_do_not_interrupt_a_call_of_their_own_plugin() {
    let fixture = Fixture::new(
        "f",
        r#"#[derive(State, Default)] struct Tally { count: u32 }
        #[command("f.count")] fn count(tally: &mut Tally) -> u32 { tally.count += 1; tally.count }
        #[command("f.idle")] fn idle() {}
        #[command("f.go", own_steps)] fn go(editor: &mut Editor, tally: &mut Tally) -> Result<()> {
            editor.spawn_task(|_| (), |editor, ()| editor.state::<Tally>().map(|mut tally| tally.count += 10));
            editor.run_later("f.count")?;
            for _ in 0..50 {
                std::thread::sleep(std::time::Duration::from_millis(2));
                editor.run::<()>("f.idle", ())?;
            }
            Ok(tally.count += 100)
        }
        #[command("f.read")] fn read(tally: &Tally) -> u32 { tally.count }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    editor.run("f.go", ());
    editor.wait_until(|editor| editor.editor.run::<u32>("f.read", ()).unwrap() == 111);
    assert_eq!(editor.problems(), Vec::<String>::new());
}

#[test]
fn a_graphics_mistake_is_an_error_for_the_plugin_that_made_it() {
    let fixture = Fixture::new(
        "f",
        r#"#[command("f.go")] fn go(editor: &mut Editor) -> Result<()> {
            use mortise_sdk::gpu::*;
            Texture::target([0, 0], Format::RGBA8, 1).map(drop)
        }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    assert!(editor.editor.run::<()>("f.go", ()).unwrap_err().to_string().contains("Validation Error"));
    assert_eq!(editor.plugin("f").state, "running");
}
