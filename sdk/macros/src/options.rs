//! Parses the options inside an attribute. Most options become a call to the builder method of the same name. The
//! compiler then checks their names and types, and reports a mistake where the author wrote it.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, Ident, Lit, LitStr, Token};

/// One option, written as `name`, `name = value` or `name(tokens)`. A string on its own means `named = "string"`.
pub struct Setting {
    pub name: Ident,
    pub value: Option<Expr>,
    pub list: Option<TokenStream>,
}

impl Parse for Setting {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.peek(LitStr) {
            return Ok(Self { name: Ident::new("named", input.span()), value: Some(input.parse()?), list: None });
        }
        let mut setting = Self { name: input.parse()?, value: None, list: None };
        if input.parse::<Option<Token![=]>>()?.is_some() {
            setting.value = Some(input.parse()?);
        } else if input.peek(syn::token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            setting.list = Some(list.parse()?);
        }
        Ok(setting)
    }
}

impl Setting {
    /// Returns the builder call for this option: `.name(value)`, or `.name::<T>()` for each type in a list.
    pub fn call(&self) -> syn::Result<TokenStream> {
        let Self { name, value, list } = self;
        let Some(list) = list else { return Ok(quote_spanned!(name.span()=> .#name(#value))) };
        let types = Punctuated::<syn::Type, Token![,]>::parse_terminated.parse2(list.clone())?.into_iter();
        Ok(quote_spanned!(name.span()=> #(.#name::<#types>())*))
    }

    /// Returns `name = value`, which sets a field of that name. A lone `name` sets it to true.
    pub fn assignment(&self) -> TokenStream {
        let name = &self.name;
        match &self.value {
            None => quote_spanned!(name.span()=> #name = true),
            // A conversion would keep the compiler from inferring a number's type.
            Some(number @ (Expr::Unary(_) | Expr::Lit(ExprLit { lit: Lit::Int(_) | Lit::Float(_), .. }))) => {
                quote_spanned!(name.span()=> #name = #number)
            }
            Some(value) => quote_spanned!(value.span()=> #name = ::std::convert::Into::into(#value)),
        }
    }
}

/// Parses options that may begin with a declaration, such as `WIND` or `services::placer("prefab")`. Options have lower
/// case names and no `::`, which tells the two apart.
pub fn parse_with_declaration(tokens: TokenStream, is_required: bool) -> syn::Result<(Option<Expr>, Vec<Setting>)> {
    let parser = |input: ParseStream<'_>| {
        let is_upper = input.cursor().ident().is_some_and(|(name, _)| name.to_string().starts_with(char::is_uppercase));
        let named = (is_required || is_upper || input.peek2(Token![::])).then(|| input.parse()).transpose()?;
        if named.is_some() && !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        Ok((named, parse(input.parse()?)?))
    };
    parser.parse2(tokens)
}

pub fn parse(tokens: TokenStream) -> syn::Result<Vec<Setting>> {
    Ok(Punctuated::<Setting, Token![,]>::parse_terminated.parse2(tokens)?.into_iter().collect())
}

/// Returns the options in every attribute of this name. Fails if one of them is not in `known`.
pub fn of(attributes: &[Attribute], attribute: &str, known: &[&str]) -> syn::Result<Vec<Setting>> {
    let mut settings = Vec::new();
    for found in attributes.iter().filter(|found| found.path().is_ident(attribute)) {
        settings.extend(parse(found.meta.require_list()?.tokens.clone())?);
    }
    if let Some(Setting { name, .. }) = settings.iter().find(|setting| !known.iter().any(|known| setting.name == known))
    {
        let message = format!("#[{attribute}] has no option `{name}` here; it takes {}", known.join(", "));
        return Err(syn::Error::new(name.span(), message));
    }
    Ok(settings)
}

pub fn calls(settings: &[Setting]) -> syn::Result<TokenStream> {
    settings.iter().map(Setting::call).collect()
}

/// Returns the doc comment, joined into one paragraph.
pub fn doc(attributes: &[Attribute]) -> LitStr {
    let lines =
        attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(|attribute| match &attribute
            .meta
            .require_name_value()
            .ok()?
            .value
        {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        });
    LitStr::new(&lines.collect::<Vec<_>>().join(" "), Span::call_site())
}
