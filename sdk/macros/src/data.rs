//! Implements `Data` for a struct or enum: its schema and its conversions.

use crate::options::{self, Setting};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{DeriveInput, Expr, Fields, Ident, Token};

const FIELD_OPTIONS: &[&str] = &[
    "range",
    "step",
    "unit",
    "was",
    "hidden",
    "read_only",
    "not_saved",
    "live",
    "multiline",
    "show_if",
    "asset",
    "editor",
    "skip",
];

/// Expands `#[derive(Data)]`. It also implements `Editable`, so that a field editor can take the type.
pub fn derive(input: &DeriveInput) -> syn::Result<TokenStream> {
    let (name, data) = (&input.ident, implement(input)?);
    Ok(quote! {
        #data
        impl ::mortise_sdk::declare::Editable for #name {}
    })
}

pub fn implement(input: &DeriveInput) -> syn::Result<TokenStream> {
    let name = &input.ident;
    if !input.generics.params.is_empty() {
        return Err(syn::Error::new(input.generics.span(), "a type with a schema cannot be generic"));
    }
    let [ty, to_value, from_value] = match &input.data {
        syn::Data::Struct(data) => structure(name, &data.fields)?,
        syn::Data::Enum(data) => enumeration(name, data)?,
        syn::Data::Union(data) => return Err(syn::Error::new(data.union_token.span, "a union cannot have a schema")),
    };
    let default = quote_spanned!(name.span()=> <#name as ::std::default::Default>::default());
    Ok(quote! {
        #[allow(unused_mut, unused_variables, clippy::field_reassign_with_default)]
        const _: () = {
            use ::mortise_sdk::__private as __sdk;
            impl __sdk::Data for #name {
                fn ty() -> __sdk::Type {
                    let __name = concat!(module_path!(), "::", stringify!(#name));
                    __sdk::describing::<Self>(__name, || __sdk::Data::to_value(&#default), || { #ty })
                }
                fn to_value(&self) -> __sdk::Value { #to_value }
                fn from_value(value: __sdk::Value) -> __sdk::Result<Self> { #from_value }
            }
        };
    })
}

/// Implements `Fielded`, which lets a component be read from its column and written back, field by field.
pub fn fielded(input: &DeriveInput) -> syn::Result<TokenStream> {
    let syn::Data::Struct(data) = &input.data else { return Ok(TokenStream::new()) };
    let (mut visits, mut sizes) = (Vec::new(), Vec::new());
    for syn::Field { ident, ty, attrs, .. } in &data.fields {
        if options::of(attrs, "field", FIELD_OPTIONS)?.iter().all(|setting| setting.name != "skip") {
            let (index, text) = (visits.len(), ident.as_ref().map(|name| name.unraw().to_string()));
            visits.push(quote_spanned!(ty.span()=> __visitor.field::<#ty>(#index, #text, &mut self.#ident);));
            sizes.push(quote_spanned!(ty.span()=> <#ty as ::mortise_sdk::Data>::INLINE));
        }
    }
    let (name, count, skips) = (&input.ident, visits.len(), visits.len() < data.fields.len());
    Ok(quote! {
        // SAFETY: each field is visited once, by its position.
        #[automatically_derived]
        unsafe impl ::mortise_sdk::__private::Fielded for #name {
            type Offsets = [usize; #count];
            const NO_OFFSETS: Self::Offsets = [0; #count];
            const PLAIN: bool = !#skips #(&& #sizes > 0)*;
            const SKIPS: bool = #skips;
            #[inline(always)]
            fn visit(&mut self, __visitor: &mut impl ::mortise_sdk::__private::Visitor) { #(#visits)* }
        }
    })
}

/// The code that is generated for the fields of a struct or a struct variant. Each field is bound to a local variable.
struct Named {
    names: Vec<Ident>,
    locals: Vec<Ident>,
    schemas: Vec<TokenStream>,
    values: Vec<TokenStream>,
    reads: Vec<TokenStream>,
}

fn named(fields: &Fields) -> syn::Result<Named> {
    let mut named = Named { names: vec![], locals: vec![], schemas: vec![], values: vec![], reads: vec![] };
    for field in fields {
        let Some(name) = &field.ident else {
            return Err(syn::Error::new(field.span(), "give this field a name: files and migration go by names"));
        };
        let (local, text, ty) =
            (format_ident!("__field_{}", name.unraw(), span = field.ty.span()), name.unraw().to_string(), &field.ty);
        named.names.push(name.clone());
        named.locals.push(local.clone());
        let settings = options::of(&field.attrs, "field", FIELD_OPTIONS)?;
        if settings.iter().any(|setting| setting.name == "skip") {
            continue;
        }
        let hint =
            |setting: &Setting| if setting.name == "show_if" { show_if(setting, fields) } else { setting.call() };
        let (hints, doc) =
            (settings.iter().map(hint).collect::<syn::Result<TokenStream>>()?, options::doc(&field.attrs));
        named
            .schemas
            .push(quote_spanned!(ty.span()=> __sdk::FieldSchema::<#ty>::new(#text, #doc, #local) #hints .build()));
        named.values.push(quote_spanned!(ty.span()=> (#text, <#ty as __sdk::Data>::to_value(#local))));
        named.reads.push(quote_spanned!(ty.span()=> __sdk::Fields::read::<#ty>(&mut __fields, #text, #local)?;));
    }
    Ok(named)
}

/// Expands `show_if(flag)` or `show_if(kind = Kind::A | Kind::B)`.
fn show_if(setting: &Setting, siblings: &Fields) -> syn::Result<TokenStream> {
    fn alternatives(values: Expr) -> Vec<Expr> {
        match values {
            Expr::Binary(both) if matches!(both.op, syn::BinOp::BitOr(_)) => {
                [*both.left, *both.right].into_iter().flat_map(alternatives).collect()
            }
            value => vec![value],
        }
    }
    let usage = || syn::Error::new(setting.name.span(), "write show_if(flag) or show_if(kind = Kind::A | Kind::B)");
    let parse = |input: ParseStream<'_>| {
        let field: Ident = input.parse()?;
        let equals: Option<Token![=]> = input.parse()?;
        let values = if equals.is_some() { input.parse()? } else { syn::parse_quote_spanned!(field.span()=> true) };
        Ok((field, alternatives(values)))
    };
    let (field, values) = parse.parse2(setting.list.clone().ok_or_else(usage)?)?;
    let Some(sibling) = siblings.iter().find(|sibling| sibling.ident.as_ref() == Some(&field)) else {
        return Err(syn::Error::new(field.span(), format!("there is no field `{field}` beside this one")));
    };
    let (ty, text) = (&sibling.ty, field.unraw().to_string());
    Ok(quote!(.show_if::<#ty>(#text, &[#(#values),*])))
}

fn structure(name: &Ident, fields: &Fields) -> syn::Result<[TokenStream; 3]> {
    let Named { names, locals, schemas, values, reads } = named(fields)?;
    let pattern = quote!(Self { #(#names: #locals),* });
    let default = quote_spanned!(name.span()=> <#name as ::std::default::Default>::default());
    Ok([
        quote! {
            let #pattern = &#default;
            __sdk::struct_type(__name, ::std::vec![#(#schemas),*])
        },
        quote! {
            let #pattern = self;
            __sdk::Value::fields([#(#values),*])
        },
        quote! {
            let (mut __fields, mut this) = (__sdk::Fields::of(value)?, #default);
            let #pattern = &mut this;
            #(#reads)*
            Ok(this)
        },
    ])
}

fn enumeration(name: &Ident, data: &syn::DataEnum) -> syn::Result<[TokenStream; 3]> {
    let (mut schemas, mut writes, mut readers) = (Vec::new(), Vec::new(), Vec::new());
    for variant in &data.variants {
        let (ident, text) = (&variant.ident, variant.ident.unraw().to_string());
        let was = options::of(&variant.attrs, "field", &["was"])?.into_iter().map(|setting| setting.value);
        let types: Vec<_> = variant.fields.iter().map(|field| &field.ty).collect();
        let defaults: Vec<_> =
            types.iter().map(|ty| quote_spanned!(ty.span()=> <#ty as ::std::default::Default>::default())).collect();
        let (payload, pattern, value, read) = match &variant.fields {
            Fields::Unit => (quote!(None), quote!(), quote!(None), quote!(Self::#ident)),
            Fields::Unnamed(fields) => {
                let locals: Vec<_> = (0..types.len()).map(|index| format_ident!("__item_{index}")).collect();
                let tuple = quote_spanned!(fields.span()=> <(#(#types,)*) as __sdk::Data>);
                (
                    quote!(Some(#tuple::ty())),
                    quote!((#(#locals),*)),
                    quote!(Some(__sdk::Value::Tuple(::std::vec![#(__sdk::Data::to_value(#locals)),*]))),
                    quote!({ let (#(#locals,)*) = #tuple::from_value(payload)?; Self::#ident(#(#locals),*) }),
                )
            }
            Fields::Named(_) => {
                let Named { names, locals, schemas, values, reads } = named(&variant.fields)?;
                (
                    quote!({ #(let #locals = &#defaults;)* Some(__sdk::struct_type("", ::std::vec![#(#schemas),*])) }),
                    quote!({ #(#names: #locals),* }),
                    quote!(Some(__sdk::Value::fields([#(#values),*]))),
                    quote!({
                        let mut __fields = __sdk::Fields::of(payload)?;
                        #(let mut #locals = #defaults;)*
                        { #(let #locals = &mut #locals;)* #(#reads)* }
                        Self::#ident { #(#names: #locals),* }
                    }),
                )
            }
        };
        schemas.push(quote!(__sdk::variant(#text, &[#(#was),*], #payload)));
        writes.push(quote!(Self::#ident #pattern => __sdk::variant_value(#text, #value)));
        readers.push(quote!(#text => Ok(#read)));
    }
    let default = quote_spanned!(name.span()=> <#name as ::std::default::Default>::default());
    Ok([
        quote!(__sdk::enum_type(__name, ::std::vec![#(#schemas),*], &#default)),
        quote!(match self { #(#writes,)* }),
        quote! {
            let (variant, payload) = __sdk::split_variant(value)?;
            match variant.as_str() {
                #(#readers,)*
                other => Err(::mortise_sdk::failure!("{} has no variant {other}", stringify!(#name))),
            }
        },
    ])
}
