//! Writes `mortise.h`, the binary interface for C, from the source of `plugin-api`.

use crate::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, BinOp, Expr, Fields, FieldsNamed, GenericArgument, Ident, Item, ItemEnum, Lit, LitStr};
use syn::{PathArguments, ReturnType, Token, Type};

const HEAD: &str = "\
// The binary interface between the Mortise editor and its plugins. `cargo xtask header` writes this file from the crate
// `plugin-api`, whose rules docs/abi.md explains. Do not edit it.

#ifndef MORTISE_H
#define MORTISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define MORTISE_EXPORT __declspec(dllexport)
#else
#define MORTISE_EXPORT __attribute__((visibility(\"default\")))
#endif

// Borrowed UTF-8, with no zero byte at its end. Here and in a slice, `data` must never be null.
typedef struct {
    const char *data;
    size_t length;
} MortiseStr;
";

/// The names in the interface that mean something else in C or C++.
const KEYWORDS: [&str; 4] = ["register", "inline", "default", "delete"];

/// What the interface declares under one name.
enum Declaration {
    Struct(Fields),
    Alias(Type),
    Constants(ItemEnum),
    Table(String, FieldsNamed),
}

/// The contents of `table!`.
struct Table(Vec<Attribute>, Ident, LitStr, FieldsNamed);

impl Parse for Table {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, name) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let _: (Token![,], Ident, Token![,]) = (input.parse()?, input.parse()?, input.parse()?);
        Ok(Self(attributes, name, input.parse()?, input.parse()?))
    }
}

/// The contents of `constants!` and `flags!`, which are those of an enum without its keyword.
fn constants(input: ParseStream<'_>) -> syn::Result<ItemEnum> {
    let (attrs, rest) = (input.call(Attribute::parse_outer)?, input.cursor().token_stream());
    input.step(|_| Ok(((), syn::buffer::Cursor::empty())))?;
    Ok(ItemEnum { attrs, ..syn::parse_str(&format!("enum {rest}"))? })
}

fn number(expression: &Expr) -> Result<u64> {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => Ok(number.base10_parse()?),
        Expr::Binary(shift) if matches!(shift.op, BinOp::Shl(_)) => Ok(number(&shift.left)? << number(&shift.right)?),
        _ => Err("a constant of the interface must be a number or a shift".into()),
    }
}

fn comment(attributes: &[Attribute], indent: &str) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
        _ => None,
    };
    let plain = |line: String| line.replace("[`", "`").replace("`]", "`").replace("crate::", "").replace("::", ".");
    attributes.iter().filter_map(line).map(|line| format!("{indent}//{}\n", plain(line))).collect()
}

/// `ChangeKind` becomes `MORTISE_CHANGE_KIND`.
fn shouted(name: &str) -> String {
    let letter =
        |letter: char| if letter.is_uppercase() { format!("_{letter}") } else { letter.to_uppercase().to_string() };
    format!("MORTISE{}", String::from_iter(name.chars().map(letter)))
}

#[derive(Default)]
struct Header {
    waiting: BTreeMap<String, (Vec<Attribute>, Declaration)>,
    /// The slices, sinks and arrays that have been written.
    generic: BTreeSet<String>,
    text: String,
}

impl Header {
    fn read(&mut self, item: Item) -> Result {
        let (name, attributes, declaration) = match item {
            Item::Struct(it) if it.ident != "Sink" => (it.ident, it.attrs, Declaration::Struct(it.fields)),
            Item::Type(it) => (it.ident, it.attrs, Declaration::Alias(*it.ty)),
            Item::Macro(it) if it.mac.path.is_ident("table") => {
                let Table(attributes, name, id, fields) = it.mac.parse_body()?;
                (name, attributes, Declaration::Table(id.value(), fields))
            }
            Item::Macro(it) if it.mac.path.is_ident("constants") || it.mac.path.is_ident("flags") => {
                let constants = it.mac.parse_body_with(constants)?;
                (constants.ident.clone(), constants.attrs.clone(), Declaration::Constants(constants))
            }
            Item::Const(it) => {
                let doc = comment(&it.attrs, "");
                match *it.expr {
                    Expr::Struct(version) => {
                        let [major, minor] = [0, 1].map(|index| number(&version.fields[index].expr));
                        let (major, minor) = (major?, minor?);
                        write!(
                            self.text,
                            "\n{doc}#define MORTISE_API_MAJOR {major}\n#define MORTISE_API_MINOR {minor}\n"
                        )?;
                    }
                    ref other => {
                        number(other)
                            .into_iter()
                            .try_for_each(|n| writeln!(self.text, "\n{doc}#define MORTISE_{} {n}", it.ident))?;
                    }
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.waiting.insert(name.to_string(), (attributes, declaration));
        Ok(())
    }

    /// Writes a declaration, after those that it uses. It does nothing for one that has been written.
    fn write(&mut self, name: &str) -> Result {
        let Some((attributes, declaration)) = self.waiting.remove(name) else { return Ok(()) };
        let own = format!("Mortise{name}");
        let code = match declaration {
            Declaration::Struct(Fields::Named(fields)) => self.structure(&own, &fields)?,
            Declaration::Struct(fields) => {
                format!("typedef {};\n", self.declarator(&fields.iter().next().ok_or("no field")?.ty, &own)?)
            }
            // In a struct, an array can be copied and pointed to like any other value.
            Declaration::Alias(ty @ Type::Array(_)) => {
                format!("typedef struct {{\n    {};\n}} {own};\n", self.declarator(&ty, "at")?)
            }
            Declaration::Alias(ty) => format!("typedef {};\n", self.declarator(&ty, &own)?),
            Declaration::Table(id, fields) => {
                format!("{}#define {} \"{id}\"\n", self.structure(&own, &fields)?, shouted(name))
            }
            Declaration::Constants(constants) => {
                let mut code = format!("typedef uint32_t {own};\nenum {{\n");
                for variant in &constants.variants {
                    let value = number(&variant.discriminant.as_ref().ok_or("a constant has no value")?.1)?;
                    writeln!(
                        code,
                        "{}    {}_{} = {value},",
                        comment(&variant.attrs, "    "),
                        shouted(name),
                        variant.ident
                    )?;
                }
                code + "};\n"
            }
        };
        Ok(write!(self.text, "\n{}{code}", comment(&attributes, ""))?)
    }

    fn structure(&mut self, name: &str, fields: &FieldsNamed) -> Result<String> {
        let mut code = String::from("typedef struct {\n");
        for field in &fields.named {
            let declarator = self.declarator(&field.ty, &field.ident.as_ref().ok_or("no name")?.to_string())?;
            writeln!(code, "{}    {declarator};", comment(&field.attrs, "    "))?;
        }
        Ok(format!("{code}}} {name};\n"))
    }

    /// Declares a name as having a type, such as `const float *color`.
    fn declarator(&mut self, ty: &Type, name: &str) -> Result<String> {
        let name = &if KEYWORDS.contains(&name) { format!("{name}_") } else { name.into() };
        let mut pointer = |target: &Type, is_mutable: bool| -> Result<String> {
            let target = if let Type::Array(array) = target { &array.elem } else { target };
            Ok(format!("{}{} *{name}", if is_mutable { "" } else { "const " }, self.type_name(target)?))
        };
        match ty {
            Type::Reference(it) => pointer(&it.elem, it.mutability.is_some()),
            Type::Ptr(it) => pointer(&it.elem, it.mutability.is_some()),
            // This is the layout that a Rust plugin passes when it asks for a table.
            Type::Path(it) if it.path.segments[0].ident == "Option" => Ok(format!("const void *{name}")),
            Type::Array(it) => Ok(format!("{} {name}[{}]", self.type_name(&it.elem)?, number(&it.len)?)),
            Type::BareFn(function) => {
                let mut parameters = Vec::new();
                for input in &function.inputs {
                    parameters.push(self.declarator(&input.ty, &input.name.as_ref().ok_or("no name")?.0.to_string())?);
                }
                let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
                let called = format!("(*{name})({parameters})");
                match &function.output {
                    ReturnType::Type(_, result) => self.declarator(result, &called),
                    ReturnType::Default => Ok(format!("void {called}")),
                }
            }
            other => Ok(format!("{} {name}", self.type_name(other)?)),
        }
    }

    fn type_name(&mut self, ty: &Type) -> Result<String> {
        let segment = match ty {
            Type::Tuple(unit) if unit.elems.is_empty() => return Ok("void".into()),
            Type::Array(it) => return self.generic(&it.elem, &format!("x{}", number(&it.len)?)),
            Type::Path(it) => it.path.segments.last().ok_or("an empty path")?,
            _ => return Err("the interface has a type that C cannot spell".into()),
        };
        let item = match &segment.arguments {
            PathArguments::AngleBracketed(it) => {
                it.args.iter().find_map(|it| if let GenericArgument::Type(ty) = it { Some(ty) } else { None })
            }
            _ => None,
        };
        Ok(match (segment.ident.to_string().as_str(), item) {
            ("RSlice", Some(item)) => self.generic(item, "Slice")?,
            ("Sink", Some(item)) => self.generic(item, "Sink")?,
            ("RStr", _) => "MortiseStr".into(),
            ("bool", _) => "bool".into(),
            ("usize", _) => "size_t".into(),
            ("f32", _) => "float".into(),
            ("f64", _) => "double".into(),
            (name @ ("u8" | "u16" | "u32" | "u64"), _) => format!("uint{}_t", &name[1..]),
            (name, _) => self.write(name).map(|()| format!("Mortise{name}"))?,
        })
    }

    /// Names a `Slice`, a `Sink` or an array such as `x2` of some item, and writes it the first time.
    fn generic(&mut self, item: &Type, kind: &str) -> Result<String> {
        let item_name = self.type_name(item)?;
        let stem = item_name.trim_start_matches("Mortise").replace("uint", "U").replace("_t", "");
        let name = format!("Mortise{stem}{kind}");
        let fields = match kind {
            "Slice" => format!("const {item_name} *data;\n    size_t length;"),
            "Sink" => {
                format!("void *context;\n    void (*write)(void *context, {} piece);", self.generic(item, "Slice")?)
            }
            length => format!("{item_name} at[{}];", &length[1..]),
        };
        if self.generic.insert(name.clone()) {
            write!(self.text, "\ntypedef struct {{\n    {fields}\n}} {name};\n")?;
        }
        Ok(name)
    }
}

fn in_interface(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../plugin-api").join(path)
}

fn generate() -> Result<String> {
    let mut header = Header { text: HEAD.into(), ..Header::default() };
    for file in walkdir::WalkDir::new(in_interface("src")).min_depth(1).sort_by_file_name() {
        syn::parse_file(&std::fs::read_to_string(file?.path())?)?
            .items
            .into_iter()
            .try_for_each(|item| header.read(item))?;
    }
    while let Some(name) = header.waiting.keys().next().cloned() {
        header.write(&name)?;
    }
    Ok(header.text + "\n#endif\n")
}

pub fn write() -> Result {
    Ok(std::fs::write(in_interface("include/mortise.h"), generate()?)?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_c_header_is_current() {
        let written = std::fs::read_to_string(super::in_interface("include/mortise.h")).unwrap();
        assert!(written == super::generate().unwrap(), "plugin-api has changed: run `cargo xtask header`");
    }
}
