// A plugin with no SDK. It is appended to the frozen `lib.rs`, and spells every value by hand.

static TABLES: std::sync::OnceLock<(scene::SceneRef, columns::ColumnsRef)> = std::sync::OnceLock::new();

fn table<T: Table>(host: &Host) -> Option<T> {
    let pointer = (host.table)(T::ID.into(), Some(T::LAYOUT));
    (!pointer.is_null()).then(|| unsafe { std::mem::transmute_copy(&pointer) })
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

fn text(text: &str) -> Vec<u8> {
    [vec![6], counted(text.as_bytes())].concat()
}

fn number(number: f32) -> Vec<u8> {
    [&[4][..], &number.to_le_bytes()].concat()
}

fn container(tag: u8, count: usize, parts: &[Vec<u8>]) -> Vec<u8> {
    [vec![tag], (count as u32).to_le_bytes().into(), parts.concat()].concat()
}

fn fields(fields: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let named = fields.iter().map(|(name, value)| [counted(name.as_bytes()), value.clone()].concat());
    container(11, fields.len(), &named.collect::<Vec<_>>())
}

fn variant(name: &str) -> Vec<u8> {
    [vec![12], counted(name.as_bytes()), vec![0]].concat()
}

/// Spawns an entity with a component, writes and reads its numbers, and gives a value of every kind.
extern "C" fn make(_: usize, _: RSlice<'_, u8>, mut out: Sink<'_, u8>) -> Status {
    let ((scene, columns), mut entity, mut mass) = (*TABLES.get().unwrap(), [0; 16], 0.0);
    let document = scene.active()();
    let _ = scene.spawn()(document, "Relic".into(), &[0; 16], &mut entity);
    let _ = scene.add()(document, &entity, "Relic".into(), fields(&[("mass", number(0.5))])[..].into());
    let _ = columns.set_numbers()(document, &entity, "relic.Relic".into(), 0, [2.5][..].into());
    let mut read = |numbers: &[f32]| mass = numbers[0];
    let status = columns.numbers()(document, &entity, "relic.Relic".into(), 0, 1, Sink::new(&mut read));
    let every = [
        number(mass),
        vec![0],
        vec![1, 2, 1],
        [&[3][..], &(-7i128).to_le_bytes()].concat(),
        [&[5][..], &0.25f64.to_le_bytes()].concat(),
        [vec![7], counted(b"ab")].concat(),
        container(9, 1, &[text("é")]),
        container(10, 1, &[text("key"), variant("Spot")]),
        [vec![13], vec![17; 16]].concat(),
        [vec![14], counted(b"id"), counted(b"path")].concat(),
    ];
    out.write(&container(8, every.len(), &every));
    status
}

fn register(host: &Host) -> Option<()> {
    let _: (selection::SelectionRef, history::HistoryRef) = (table(host)?, table(host)?);
    let _: (assets::AssetsRef, log::LogRef, gpu::GpuRef) = (table(host)?, table(host)?, table(host)?);
    let _: (layout::LayoutRef, widgets::WidgetsRef) = (table(host)?, table(host)?);
    let _: (paint::PaintRef, input::InputRef) = (table(host)?, table(host)?);
    TABLES.set((table(host)?, table(host)?)).ok()?;
    let mass = fields(&[("name", text("mass")), ("ty", variant("F32")), ("default", number(1.0))]);
    let relic = fields(&[("name", text("relic.Relic")), ("ty", fields(&[("fields", container(8, 1, &[mass]))]))]);
    let (add, callback) = (table::<registry::RegistryRef>(host)?.register(), registry::Callback { context: 0, call: make });
    [("component", "relic.Relic", relic), ("command", "relic.make", fields(&[("title", text("Make a Relic"))]))]
        .into_iter()
        .all(|(point, id, info)| add(point.into(), id.into(), info[..].into(), callback) == Status::OK)
        .then_some(())
}

#[unsafe(no_mangle)]
extern "C" fn mortise_plugin_entry() -> &'static Plugin {
    extern "C" fn load(host: &Host, _: Sink<'_, u8>) -> Status {
        register(host).map_or(Status::FAILED, |()| Status::OK)
    }
    Box::leak(Box::new(Plugin { api: API_VERSION, id: "relic".into(), version: "1.0.0".into(), load }))
}
