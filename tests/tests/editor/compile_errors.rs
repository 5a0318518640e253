//! A mistake in a declaration is a compile error at the author's own token.

use mortise_tests::Fixture;

/// `«` stands before the token that every error must point at.
#[track_caller]
fn check(line: &str, message: &str) {
    let column = line.find('«').unwrap() + 1;
    let errors =
        Fixture::compile("f", &format!("use mortise_sdk::prelude::*;\n{}", line.replace('«', ""))).unwrap_err();
    let placed: Vec<&str> =
        errors.lines().filter(|error| error.starts_with("lib.rs:") && error.contains("error")).collect();
    assert!(placed.iter().all(|error| error.starts_with(&format!("lib.rs:2:{column}:"))), "{line}\n{errors}");
    assert!(placed.first().is_some_and(|error| error.contains(message)), "{line}\n{errors}");
}

#[test]
fn fields() {
    let derive = |fields: &str| format!("#[derive(Component, Default)] struct C {{ {fields} }}");
    check(&derive("path: «std::path::PathBuf"), "Mortise cannot store a `PathBuf`");
    check(&derive("#[field(«rnage = 0..=1)] x: f32"), "no option `rnage`");
    check(&derive("#[field(«range = 0..=1)] x: String"), "this option is for numbers and vectors");
    check(&derive("#[field(«asset = \"mesh\")] x: f32"), "this option is for an AssetRef");
    check(&derive("#[field(unit = «5)] x: f32"), "mismatched types");
    check(&derive("#[field(show_if(«missing))] x: f32"), "there is no field `missing`");
    check(&derive("#[field(show_if(on = «3))] x: f32, on: bool"), "mismatched types");
}

#[test]
fn types() {
    check("#[derive(Component)] struct «C { x: f32 }", "Default");
    check("#[derive(Component, Default)] enum «C { #[default] A }", "must be a struct");
    check("#[derive(Component, Default)] struct C(«f32);", "give this field a name");
    check("#[derive(Component, Default)] #[component(requires(«String))] struct C {}", "is not a component");
}

#[test]
fn functions() {
    check("#[panel(«titel = \"A\")] fn f(_: &mut Ui) {}", "no method named `titel`");
    check("#[command(\"a\")] fn f(_: &mut «Ui) {}", "function cannot borrow");
    check("#[system] fn f(_: &Transform, _: «u32) {}", "a system cannot take `u32` by value");
    check("#[panel] fn f(_: &mut Ui) -> «u32 { 1 }", "function cannot return `u32`");
    check("#[command] async fn «f() {}", "cannot call an async or generic function");
}

#[test]
fn declarations() {
    let wind = "services! { const WIND: fn(at: Vec3) -> f32 = \"wind/1\"; }";
    check(&format!("{wind} #[service(«WIND)] fn f(_: Vec3) -> String {{ todo!() }}"), "mismatched types");
    check(&format!("{wind} #[service(«WIND)] fn f(_: u32) -> f32 {{ 0.0 }}"), "mismatched types");
    check(&format!("{wind} fn f() -> Result<f32> {{ WIND.call((«1,)) }}"), "mismatched types");
    let rule = "extension_points! { const RULE: fn(name: String) -> bool = \"rule\"; }";
    check(&format!("{rule} #[extension(«RULE)] fn f(_: u32) -> bool {{ true }}"), "mismatched types");
    check(&format!("{rule} #[extension(RULE, «title = \"A\")] fn f(_: String) -> bool {{ true }}"), "no field `title`");
}
