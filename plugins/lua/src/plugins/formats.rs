//! Declares importers and exporters, and holds the objects that their functions get.

use super::calls::{self, Pace};
use super::drawing::id_for;
use super::options::Options;
use super::ui::Flat;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::edited::{check, whole};
use crate::values::entity::list;
use crate::values::from_lua::{self, Point};
use mlua::{
    Error, Function, Lua, LuaString, Result, Table, UserData, UserDataFields, UserDataMethods, Value as LuaValue,
};
use mortise_sdk::assets::{AssetType, Export, Exporter, Import, Importer};
use mortise_sdk::extensions::Extensible;
use mortise_sdk::spatial::Mesh;
use mortise_sdk::{Packed, Type, Value};

/// The size of the largest file that an importer is given.
const MOST_MEBIBYTES: u64 = 256;

pub fn add(lua: &Lua, plugin: &Table) -> Result<()> {
    plugin.set("importer", lua.create_function(importer)?)?;
    plugin.set("exporter", lua.create_function(exporter)?)
}

fn extensions(options: &Options) -> Result<Vec<String>> {
    let given =
        Vec::from_iter(options.texts("extensions")?.iter().map(|ending| ending.trim_start_matches('.').to_owned()));
    if given.is_empty() {
        Err(Error::external("a format needs its files' endings, as in extensions = { \"csv\" }"))
    } else {
        Ok(given)
    }
}

fn importer(lua: &Lua, (title, options, read): (String, Options, Function)) -> Result<()> {
    let kind = Importer::new("", "").named(&title).kind(&options.or_default::<String>("kind")?);
    let kind = kind.extensions(&Vec::from_iter(extensions(&options)?.iter().map(String::as_str)));
    options.finish()?;
    let kind = kind.on_editor_thread().max_mebibytes(MOST_MEBIBYTES);
    calls::declare(lua, &id_for(lua, &title), kind, Pace::OnDemand, move |lua, call| {
        let object = lua.create_userdata(LuaImport { import: *call.take_lent().or_raise()?, entities: 0 })?;
        read.call::<()>(&object)?;
        object.take::<LuaImport>().map(|done| call.lend(done.import))
    })
}

fn exporter(lua: &Lua, (title, options, write): (String, Options, Function)) -> Result<()> {
    let kind = Exporter::new("", "")
        .named(&title)
        .extensions(&Vec::from_iter(extensions(&options)?.iter().map(String::as_str)));
    options.finish()?;
    calls::declare(lua, &id_for(lua, &title), kind, Pace::OnDemand, move |lua, call| {
        let object = lua.create_userdata(LuaExport { export: *call.take_lent().or_raise()?, text: Vec::new() })?;
        let returned: Option<LuaString> = write.call(&object)?;
        let LuaExport { mut export, mut text } = object.take()?;
        text.extend(returned.iter().flat_map(|returned| returned.as_bytes().to_vec()));
        export.write(text);
        call.lend(export);
        Ok(())
    })
}

struct LuaImport {
    import: Import,
    /// How many entities it has.
    entities: usize,
}

impl LuaImport {
    fn bytes(&mut self, side_file: Option<String>) -> Result<Vec<u8>> {
        match side_file {
            Some(name) => self.import.read(&name).or_raise(),
            None => self.import.bytes().or_raise(),
        }
    }

    /// Lua counts the entities from 1.
    fn index(&self, entity: usize) -> Result<usize> {
        let unknown = || Error::external(format!("{entity} is not a number that import:entity has returned"));
        entity.checked_sub(1).filter(|index| *index < self.entities).ok_or_else(unknown)
    }
}

fn mesh(parts: Options) -> Result<Mesh> {
    let points =
        |name| Ok::<_, Error>(Packed(parts.or_default::<Vec<Point>>(name)?.into_iter().map(|point| point.0).collect()));
    let indices = parts.or_default::<Vec<u32>>("indices")?.into_iter().map(|index| index.checked_sub(1));
    let mesh = Mesh {
        positions: points("positions")?,
        normals: points("normals")?,
        uvs: Packed(parts.or_default::<Vec<Flat>>("uvs")?.into_iter().map(|uv| uv.0).collect()),
        indices: Packed(indices.collect::<Option<_>>().ok_or_else(|| Error::external("a mesh's indices start at 1"))?),
        flat: parts.or_default("flat")?,
        ..Mesh::default()
    };
    parts.finish().and_then(|()| mesh.check().or_raise()).map(|()| mesh)
}

impl UserData for LuaImport {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("path", |_, this| Ok(this.import.path().to_string_lossy().into_owned()));
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method_mut("bytes", |lua, this, side_file| lua.create_string(this.bytes(side_file)?));
        methods.add_method_mut("text", |_, this, side_file| {
            Ok(encoding_rs::UTF_8.decode(&this.bytes(side_file)?).0.replace("\r\n", "\n").replace('\r', "\n"))
        });
        methods.add_method_mut("file", |_, this, name: String| Ok(this.import.file(&name).path));
        methods.add_method_mut("entity", |_, this, (name, parent): (String, Option<usize>)| {
            this.entities = 1 + this.import.entity(&name, parent.map(|parent| this.index(parent)).transpose()?);
            Ok(this.entities)
        });
        methods.add_method_mut("add", |lua, this, (entity, component, fields): (usize, String, LuaValue)| {
            let (known, entity) = (Context::of(lua).editor.schema(&component).or_raise()?, this.index(entity)?);
            let (ty, referred) = (Type::Struct(known.ty), |number| this.index(usize::try_from(number).ok()?).ok());
            let fields = if fields.is_nil() { Ok(Value::fields([])) } else { whole(&ty, &fields) };
            let fields = fields.and_then(|mut fields| {
                check(&ty, &mut fields, &|number| referred(number).map(Import::reference)).map(|()| fields)
            });
            this.import.add_named(entity, &known.name, fields.map_err(|error| error.within(&component)).or_raise()?);
            Ok(())
        });
        methods.add_method_mut("asset", |_, this, (name, kind, fields): (String, String, LuaValue)| {
            let value = match AssetType::POINT.list().iter().find(|known| known.id == kind) {
                Some(known) => whole(&Type::Struct(known.info.ty.clone()), &fields),
                None => from_lua::convert(&Type::Any, &fields),
            };
            Ok(this.import.asset_of_kind(&name, &kind, value.or_raise()?).path)
        });
        methods.add_method_mut("mesh", |_, this, (name, parts): (String, Options)| {
            Ok(this.import.asset(&name, &mesh(parts)?).path)
        });
        methods.add_method_mut("warn", |_, this, text: String| {
            this.import.warn(text);
            Ok(())
        });
    }
}

struct LuaExport {
    export: Export,
    /// What has been written to the main file so far.
    text: Vec<u8>,
}

impl UserData for LuaExport {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("path", |_, this| Ok(this.export.path().to_string_lossy().into_owned()));
        fields.add_field_method_get("roots", |_, this| Ok(list(this.export.roots().to_vec())));
        fields.add_field_method_get("entities", |_, this| {
            Ok(list(
                this.export.roots().iter().flat_map(|root| [*root].into_iter().chain(root.descendants())).collect(),
            ))
        });
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method_mut("write", |_, this, text: LuaString| {
            this.text.extend_from_slice(&text.as_bytes());
            Ok(())
        });
        methods.add_method_mut("side_file", |_, this, (label, extension, text): (String, String, LuaString)| {
            Ok(this.export.side_file(&label, &extension, text.as_bytes().to_vec()))
        });
    }
}
