//! Turns a function into a system. It generates a loop over columns, into which the compiler can inline the function.

use crate::function::{result, typed, written_span};
use crate::options::{self, Setting};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, ItemFn, PathArguments, Type, TypeReference};

/// Returns the reference type inside `Option<&T>` or `Option<&mut T>`.
fn optional(ty: &Type) -> Option<&TypeReference> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    if let GenericArgument::Type(Type::Reference(reference)) = arguments.args.first()? { Some(reference) } else { None }
}

pub fn registration(settings: &[Setting], function: &ItemFn) -> syn::Result<TokenStream> {
    let signature = &function.sig;
    let (fallible, None) = result(&signature.output) else {
        let message = "a system returns nothing or a Result<()>; only a #[system(editing)] can return a component";
        return Err(syn::Error::new(signature.output.span(), message));
    };
    let [call, run, span, row, declaration] =
        ["__call", "__run", "__span", "__row", "__declaration"].map(|name| format_ident!("{name}"));
    let (mut describe, mut open, mut enter, mut pass, mut finish) = (vec![], vec![], vec![], vec![], vec![]);
    let mut wrappers = Vec::new();
    for (index, input) in signature.inputs.iter().enumerate() {
        let ty = &*typed(input)?.ty;
        let place = written_span(ty);
        let (held, local) =
            (format_ident!("__held_{}", index, span = place), format_ident!("__value_{}", index, span = place));
        let (reference, is_optional) = match (ty, optional(ty)) {
            (Type::Reference(reference), _) => (reference, false),
            (_, Some(reference)) => (reference, true),
            _ => {
                pass.push(quote_spanned!(place=> <#ty as __sdk::SystemArgument>::of(__scene, #row)));
                continue;
            }
        };
        let (ty, mutable, writes) = (&reference.elem, reference.mutability, reference.mutability.is_some());
        let param = quote_spanned!(place=> <#ty as __sdk::SystemParam<_>>);
        describe.push(quote_spanned!(place=> #param::describe(&mut #declaration, #is_optional);));
        open.push(quote_spanned!(place=> let mut #held = #param::open(#call, &mut #run, #writes, #is_optional)?;));
        enter.push(quote_spanned!(place=> let mut #held = #param::enter::<#writes, #is_optional>(&mut #held, #span);));
        wrappers.push((quote_spanned!(place=> #param::with::<#writes, #is_optional>), held.clone(), local.clone()));
        pass.push(match is_optional {
            true => quote!(#local.map(|value| &#mutable *value)),
            false => quote!(&#mutable *#local.expect("the entity matches")),
        });
        finish.extend(mutable.map(|_| quote_spanned!(place=> #param::finish(#held, #call, &#run)?;)));
    }
    let (name, doc, calls) = (&signature.ident, options::doc(&function.attrs), options::calls(settings)?);
    let fallible = fallible.then(|| quote_spanned!(signature.output.span()=> ?));
    let body = wrappers.into_iter().rev().fold(
        quote!({ #name(#(#pass),*) #fallible; Ok(()) }),
        |inner, (with, held, local)| quote!(#with(&mut #held, #row, #[inline(always)] |#local| #inner)),
    );
    Ok(quote! {
        #[allow(unused_mut, unused_variables)]
        const _: () = {
            use ::mortise_sdk::__private as __sdk;
            __sdk::register!(
                {
                    let mut #declaration = ::mortise_sdk::declare::System::new(stringify!(#name), #doc) #calls;
                    #(#describe)*
                    #declaration
                },
                |#call| {
                    let mut #run = __sdk::Run::of(#call)?;
                    let __scene = #run.scene();
                    #(#open)*
                    #run.sweep(&mut |#span, __failure| {
                        #(#enter)*
                        #span.each_row(#[inline(always)] |#row| {
                            let outcome = __sdk::attempt(#[inline(always)] || #body);
                            if let Err(error) = outcome {
                                __sdk::note_failure(__failure, #row, error);
                            }
                        });
                    })?;
                    #(#finish)*
                    #run.finish(#call)
                }
            );
        };
    })
}
