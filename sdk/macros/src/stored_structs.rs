//! Expands the derives for the three kinds of struct whose values the host keeps: components, state and settings.

use crate::{data, options};
use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

fn implement_data(input: &DeriveInput) -> syn::Result<TokenStream> {
    match input.data {
        syn::Data::Struct(_) => data::implement(input),
        _ => Err(syn::Error::new(input.ident.span(), "this must be a struct; put an enum in one of its fields")),
    }
}

pub fn component(input: &DeriveInput) -> syn::Result<TokenStream> {
    let known = ["name", "view", "was", "icon", "requires", "essential", "derived", "hidden", "order", "multiple"];
    let (naming, settings): (Vec<_>, Vec<_>) = options::of(&input.attrs, "component", &known)?
        .into_iter()
        .partition(|setting| setting.name == "name" || setting.name == "view");
    let (name, doc, calls) = (&input.ident, options::doc(&input.attrs), options::calls(&settings)?);
    let stored_name = match naming.as_slice() {
        [] => quote! {
            static NAME: ::std::sync::OnceLock<::std::string::String> = ::std::sync::OnceLock::new();
            NAME.get_or_init(|| ::mortise_sdk::__private::component_name(module_path!(), stringify!(#name)))
        },
        [options::Setting { value: Some(value), .. }] => quote!(#value),
        [.., last] => return Err(syn::Error::new(last.name.span(), "give one `name = \"…\"` or one `view = \"…\"`")),
    };
    let origin = naming.is_empty().then(|| quote!(.declared_in(module_path!())));
    let register =
        naming.iter().all(|setting| setting.name != "view").then(|| quote!(::mortise_sdk::register_component!(#name);));
    let (data, fields) = (implement_data(input)?, data::fielded(input)?);
    Ok(quote! {
        #data
        #fields
        impl ::mortise_sdk::Component for #name {
            fn name() -> &'static str { #stored_name }
            fn declaration() -> ::mortise_sdk::declare::ComponentType {
                ::mortise_sdk::declare::ComponentType::of::<Self>(#doc) #calls #origin
            }
        }
        #register
    })
}

pub fn state(input: &DeriveInput) -> syn::Result<TokenStream> {
    state_or_settings(input, "state", &["persistent", "recovered"], quote!(State))
}

pub fn settings(input: &DeriveInput) -> syn::Result<TokenStream> {
    state_or_settings(input, "settings", &["title", "project"], quote!(Settings))
}

fn state_or_settings(
    input: &DeriveInput,
    attribute: &str,
    known: &[&str],
    kind: TokenStream,
) -> syn::Result<TokenStream> {
    let (name, data) = (&input.ident, implement_data(input)?);
    let calls = options::calls(&options::of(&input.attrs, attribute, known)?)?;
    let module = quote::format_ident!("{attribute}");
    Ok(quote! {
        #data
        const _: () = {
            use ::mortise_sdk::__private::{self as __sdk, #module as glue};
            impl ::mortise_sdk::#kind for #name {
                const NAME: &'static str = stringify!(#name);
            }
            impl<K> __sdk::Param<K> for #name {
                type Guard = glue::Guard<Self>;
                fn fetch(_: &mut __sdk::Call) -> __sdk::Result<Self::Guard> { glue::fetch() }
                fn finish(guard: Self::Guard, _: &mut __sdk::Call) -> __sdk::Result<()> { glue::finish(guard) }
            }
            __sdk::register!(glue::declaration::<#name>() #calls, glue::call::<#name>);
        };
    })
}
