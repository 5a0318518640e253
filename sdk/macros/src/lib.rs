//! The procedural macros of `mortise-sdk`, which has their documentation. Their errors point at the token that the
//! author wrote.

mod data;
mod function;
mod options;
mod stored_structs;
mod system;

use proc_macro::TokenStream;
use syn::DeriveInput;

fn derive(input: TokenStream, expand: fn(&DeriveInput) -> syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    syn::parse(input).and_then(|input| expand(&input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_derive(Data, attributes(field))]
pub fn data(input: TokenStream) -> TokenStream {
    derive(input, data::derive)
}

#[proc_macro_derive(Component, attributes(component, field))]
pub fn component(input: TokenStream) -> TokenStream {
    derive(input, stored_structs::component)
}

#[proc_macro_derive(State, attributes(state, field))]
pub fn state(input: TokenStream) -> TokenStream {
    derive(input, stored_structs::state)
}

#[proc_macro_derive(Settings, attributes(settings, field))]
pub fn settings(input: TokenStream) -> TokenStream {
    derive(input, stored_structs::settings)
}

#[proc_macro_attribute]
pub fn declare_as(options: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(None, options.into(), item.into()).into()
}

/// Defines the attribute macros. They all expand in the same way, each with its own type from `mortise_sdk::declare`.
macro_rules! attributes {
    ($($attribute:ident => $kind:ident,)*) => {$(
        #[proc_macro_attribute]
        pub fn $attribute(options: TokenStream, item: TokenStream) -> TokenStream {
            function::expand(Some(stringify!($kind)), options.into(), item.into()).into()
        }
    )*};
}

attributes! {
    asset_check => AssetCheck,
    asset_inspector => AssetInspector,
    asset_thumbnail => AssetThumbnail,
    command => Command,
    component_menu => ComponentMenu,
    exporter => Exporter,
    extension => Extension,
    field_editor => FieldEditor,
    field_mark => FieldMark,
    file_template => FileTemplate,
    importer => Importer,
    inspector => Inspector,
    listener => Listener,
    on_asset_drop => OnAssetDrop,
    on_asset_open => OnAssetOpen,
    on_awake => OnAwake,
    on_destroy => OnDestroy,
    on_check => OnCheck,
    on_event => OnEvent,
    on_file_drop => OnFileDrop,
    on_files_changed => OnFilesChanged,
    on_load => OnLoad,
    on_new_project => OnNewProject,
    on_play => OnPlay,
    on_plugins_changed => OnPluginsChanged,
    on_reparent => OnReparent,
    on_save => OnSave,
    on_saved => OnSaved,
    on_start => OnStart,
    on_stop => OnStop,
    on_unload => OnUnload,
    on_update => OnUpdate,
    overlay => Overlay,
    render_pass => RenderPass,
    panel => Panel,
    service => Service,
    status => Status,
    system => System,
    tool => Tool,
    toolbar => Toolbar,
}
