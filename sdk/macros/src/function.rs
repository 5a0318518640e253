//! Turns a function into an extension. It generates a declaration, and a wrapper that fetches the function's
//! parameters.
//!
//! The SDK's `Param`, `Argument` and `Output` traits decide which parameters and results each kind of extension allows.
//! So the compiler reports a wrong one at the type that the author wrote.

use crate::options::{self, Setting};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, FnArg, ItemFn, ReturnType, Type};

/// Emits the function unchanged, so that code editors still understand it, followed by its registration.
pub fn expand(kind: Option<&str>, settings: TokenStream, item: TokenStream) -> TokenStream {
    let registration = syn::parse2(item.clone()).and_then(|function| registration(kind, settings, &function));
    let registration = registration.unwrap_or_else(syn::Error::into_compile_error);
    quote!(#item #registration)
}

/// With no `kind`, the attribute names the kind's type first.
fn registration(kind: Option<&str>, settings: TokenStream, function: &ItemFn) -> syn::Result<TokenStream> {
    let signature = &function.sig;
    if signature.asyncness.is_some() || signature.generics.type_params().next().is_some() {
        return Err(syn::Error::new(signature.ident.span(), "the editor cannot call an async or generic function"));
    }
    let (named, settings) = options::parse_with_declaration(settings, kind.is_none())?;
    let kind = match kind {
        Some("System") if settings.iter().any(|setting| setting.name == "editing") => Some("EditingSystem"),
        Some("System") if named.is_none() => return crate::system::registration(&settings, function),
        other => other,
    };
    let (built_in, kind) = (kind, kind.map(|kind| syn::Ident::new(kind, Span::call_site())));
    let kind = kind.map_or_else(|| quote!(#named), |kind| quote!(::mortise_sdk::declare::#kind));
    let (mut describe, mut fetch, mut pass, mut finish) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut by_value, call, declaration) = (Vec::new(), format_ident!("__call"), format_ident!("__declaration"));
    for (index, input) in signature.inputs.iter().enumerate() {
        let input = typed(input)?;
        let (local, span) =
            (format_ident!("__parameter_{}", index, span = written_span(&input.ty)), written_span(&input.ty));
        if let Type::Reference(reference) = &*input.ty {
            let (ty, mutable) = (&reference.elem, reference.mutability);
            let param = quote_spanned!(span=> <#ty as __sdk::Param<#kind>>);
            describe.push(quote_spanned!(span=> #param::describe(&mut #declaration);));
            fetch.push(quote_spanned!(span=> let #mutable #local = #param::fetch(#call)?;));
            pass.push(quote!(&#mutable *#local));
            finish.extend(mutable.map(|_| quote_spanned!(span=> #param::finish(#local, #call)?;)));
        } else {
            let (ty, pattern, position) = (&*input.ty, &input.pat, by_value.len());
            let name = quote!(#pattern).to_string().replace("mut ", "");
            let argument = quote_spanned!(span=> <#ty as __sdk::Argument<#kind>>);
            describe.push(quote_spanned!(span=> #argument::describe(&mut #declaration, #name);));
            fetch.push(quote_spanned!(span=> let #local = #argument::fetch(#call, #position, #name)?;));
            pass.push(quote!(#local));
            by_value.push(ty);
        }
    }
    let returned = format_ident!("__returned");
    let (fallible, output) = result(&signature.output);
    let fallible = fallible.then(|| quote_spanned!(signature.output.span()=> ?));
    let deliver = output.map(|ty| {
        let output = quote_spanned!(ty.span()=> <#ty as __sdk::Output<#kind>>);
        describe.push(quote_spanned!(ty.span()=> #output::describe(&mut #declaration);));
        quote_spanned!(ty.span()=> #output::deliver(#returned, #call)?;)
    });
    let (name, doc) = (&signature.ident, options::doc(&function.attrs));
    let output = output.map_or_else(|| quote!(()), |ty| quote!(#ty));
    let calls = builder_calls(built_in, named, &settings, &quote!((#(#by_value,)*), #output))?;
    Ok(quote! {
        #[allow(unused_mut, clippy::let_unit_value, clippy::needless_borrow, clippy::useless_conversion)]
        const _: () = {
            use ::mortise_sdk::__private as __sdk;
            __sdk::register!(
                {
                    let mut #declaration = <#kind>::new(stringify!(#name), #doc) #calls;
                    #(#describe)*
                    #declaration
                },
                |#call| {
                    #(#fetch)*
                    let #returned = #name(#(#pass),*) #fallible;
                    #(#finish)*
                    #deliver
                    Ok(())
                }
            );
        };
    })
}

/// Returns the builder calls that an attribute's options stand for. If it names a declaration, the first call has the
/// function's `signature` as its type arguments, so the compiler checks that the two agree.
fn builder_calls(
    kind: Option<&str>,
    named: Option<Expr>,
    settings: &[Setting],
    signature: &TokenStream,
) -> syn::Result<TokenStream> {
    match (kind, named) {
        (Some("Command" | "Service"), Some(function)) => {
            let (provides, calls) =
                (quote_spanned!(function.span()=> .provides::<#signature>(&#function)), options::calls(settings)?);
            Ok(quote!(#provides #calls))
        }
        (Some("Extension"), Some(point)) => {
            let fields = settings.iter().map(Setting::assignment);
            Ok(quote_spanned!(point.span()=> .at::<_, #signature>(#point, |__info| { #(__info.#fields;)* })))
        }
        (Some("Extension"), None) => {
            Err(syn::Error::new(Span::call_site(), "name the point first, as in #[extension(POINT)]"))
        }
        (Some(_), Some(named)) => {
            Err(syn::Error::new(named.span(), "this attribute takes no declaration; write a name in quotes"))
        }
        _ => options::calls(settings),
    }
}

pub fn typed(input: &FnArg) -> syn::Result<&syn::PatType> {
    let message = "the editor calls free functions; keep data in a #[derive(State)] struct";
    if let FnArg::Typed(input) = input { Ok(input) } else { Err(syn::Error::new(input.span(), message)) }
}

/// Returns the span of a parameter's type, without any `&` or `&mut`.
pub fn written_span(ty: &Type) -> Span {
    if let Type::Reference(reference) = ty { reference.elem.span() } else { ty.span() }
}

/// Returns whether the function returns a `Result`, and the type that it returns on success. That type is `None` for
/// `()`.
pub fn result(output: &ReturnType) -> (bool, Option<&Type>) {
    let ReturnType::Type(_, ty) = output else { return (false, None) };
    let last = if let Type::Path(path) = &**ty { path.path.segments.last() } else { None };
    let success = match last {
        Some(syn::PathSegment { ident, arguments: syn::PathArguments::AngleBracketed(arguments) })
            if ident == "Result" =>
        {
            arguments.args.first()
        }
        _ => None,
    };
    let (fallible, ty) = if let Some(syn::GenericArgument::Type(ty)) = success { (true, ty) } else { (false, &**ty) };
    (fallible, Some(ty).filter(|ty| !matches!(ty, Type::Tuple(unit) if unit.elems.is_empty())))
}
