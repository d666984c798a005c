//! The macros that declare ludemes and the types of their parameters.

/// Declares the ludemes of one file, and collects their rows in `ROWS`.
///
/// ```text
/// ludemes!(
///     /// Holds when enough pieces stand in a row.
///     #[ludeme("is Line", example = "(is Line 4 Orthogonal)", implies = [Line])]
///     fn is_line(
///         cx: &mut Lowerer,
///         on: Option<SiteType>,                  // optional
///         length: Int,                           // required
///         #[default("Adjacent")] along: Absolute,
///         #[named] through_any: Option<Region>,  // `throughAny:`; `#[named("Odd")]` spells a label out
///     ) -> Cond {
///         Ok(...)                                // the function returns `Lowered<Cond>`
///     }
/// );
/// ```
///
/// `"a" | "b"` gives a head several spellings. A row with `unsupported = "why"` needs no body: it checks, and then
/// reports that gdc does not play it. Rows that share a head are tried in order.
macro_rules! ludemes {
    ($(
        $(#[doc = $doc:literal])*
        #[ludeme(
            $($head:literal)|+
            $(,
                $(example = $example:literal)?
                $(implies = [$($concept:ident),* $(,)?])?
                $(unsupported = $why:literal)?
            )*
        )]
        $visibility:vis fn $function:ident(
            $cx:tt: &mut $lowerer:ty
            $(, $(#[$attribute:ident $(($text:literal))? $(= $param_doc:literal)?])* $param:ident: $type:ty)* $(,)?
        ) -> $result:ty $($body:block)? $(;)?
    )*) => {
        $(
            #[allow(clippy::too_many_arguments, clippy::boxed_local)]
            $($(#[doc = $why] #[allow(unused_variables, unreachable_code)])?)*
            $visibility fn $function($cx: &mut $lowerer, $($param: $type),*) -> $crate::ludemes::declare::Lowered<$result> {
                $($(unreachable!("an unsupported ludeme is reported before its body runs: {}", $why);)?)*
                $($body)?
            }
        )*

        pub(crate) static ROWS: $crate::ludemes::declare::Rows = $crate::ludemes::declare::Rows::File {
            module: module_path!(),
            rows: &[$(($crate::check::Ludeme {
                heads: &[$($head),+],
                doc: concat!($($doc, "\n"),*),
                example: concat!($($($example,)?)*),
                implies: &[$($($(stringify!($concept),)*)?)*],
                unsupported: concat!($($($why,)?)*),
                params: &[$(
                    $crate::check::Param::new(
                        stringify!($param),
                        concat!($($($param_doc,)?)*),
                        <$type as $crate::ludemes::declare::Arg>::SHAPE,
                    )
                    $(.attribute(stringify!($attribute), concat!($($text)?)))*
                ),*],
                returns: $crate::check::Ludeme::result(<$result as $crate::ludemes::declare::Arg>::SHAPE),
            }, |cx, _arguments| {
                // Through a second name, since a parameter may be called what its function is.
                let function = self::$function;
                $(let $param = _arguments.take::<$type>(cx)?;)*
                function(cx, $($param),*).map(Into::into)
            })),*],
        };
    };
}

/// Collects the `ROWS` of the named modules, files or folders, into this module's own.
macro_rules! topics {
    ($($module:ident),* $(,)?) => {
        pub(crate) static ROWS: $crate::ludemes::declare::Rows = $crate::ludemes::declare::Rows::Folder(&[$(&$module::ROWS),*]);
    };
}

/// Makes a type an [`Arg`](super::Arg) that is written as a bare constant.
///
/// ```text
/// keywords!(SiteType, "a site type", [Cell, Vertex, Edge]);       // for an enum that exists
/// keywords!(Role, "a role", [Mover, P1 = Role::Player(1)]);       // a word may stand for any value
/// keywords!(enum Gravity "a kind of gravity" { PyramidalDrop });  // declares the enum too
/// ```
macro_rules! keywords {
    (
        $(#[$meta:meta])*
        $(pub(crate))? enum $type:ident $noun:literal { $($(#[$word_meta:meta])* $word:ident),+ $(,)? }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(clippy::upper_case_acronyms, clippy::enum_variant_names)]
        pub(crate) enum $type {
            $($(#[$word_meta])* $word),+
        }

        $crate::ludemes::declare::keywords!($type, $noun, [$($word),+]);
    };
    (@value $word:ident) => { Self::$word };
    (@value $word:ident $value:expr) => { $value };
    ($type:ty, $noun:literal, [$($word:ident $(= $value:expr)?),+ $(,)?] $(,)?) => {
        impl $crate::ludemes::declare::Arg for $type {
            const SHAPE: $crate::check::Shape = $crate::check::Shape::Keywords(&$crate::check::Keywords {
                name: stringify!($type),
                noun: $noun,
                words: &[$(stringify!($word)),+],
            });

            fn lower(_: &mut $crate::ludemes::Lowerer, value: &$crate::check::Checked) -> $crate::ludemes::declare::Lowered<Self> {
                let values = [$($crate::ludemes::declare::keywords!(@value $word $($value)?)),+];
                Ok(Clone::clone(&values[$crate::ludemes::declare::glue::lower_keyword(value)]))
            }
        }
    };
}

/// Declares an enum of alternatives for one position, each labelled or not. They are tried in order.
///
/// ```text
/// choice!(enum Anchor { Site("through": Int), Region("throughAny": Region), Role(Role) });
/// ```
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $(pub(crate))? enum $type:ident {
            $($(#[$variant_meta:meta])* $variant:ident($($label:literal:)? $inner:ty)),+ $(,)?
        }
    ) => {
        $(#[$meta])*
        #[allow(clippy::large_enum_variant)]
        pub(crate) enum $type {
            $($(#[$variant_meta])* $variant($inner)),+
        }

        impl $crate::ludemes::declare::Arg for $type {
            const SHAPE: $crate::check::Shape = $crate::check::Shape::Choice(&[$($crate::check::Alternative {
                label: concat!($($label)?),
                shape: <$inner as $crate::ludemes::declare::Arg>::SHAPE,
            }),+]);

            fn lower(cx: &mut $crate::ludemes::Lowerer, value: &$crate::check::Checked) -> $crate::ludemes::declare::Lowered<Self> {
                let alternatives: &[$crate::ludemes::declare::glue::LowerAs<Self>] =
                    &[$(|cx, value| <$inner as $crate::ludemes::declare::Arg>::lower(cx, value).map(Self::$variant)),+];
                $crate::ludemes::declare::glue::lower_choice(cx, value, alternatives)
            }
        }
    };
}

/// Makes a type the result of ludemes. It must be listed in [`Product`](crate::ludemes::Product) too.
///
/// ```text
/// kind!(Int, "an integer", from [i32 => Int::from], try_from [Role => owner_of], around = located);
/// ```
///
/// Where the type is expected, one may write a list whose row returns it, or else a value of a listed type. `from`
/// takes a `fn(T) -> Self`, `try_from` a `fn(&mut Lowerer, T) -> Lowered<Self>`, and `around`, which sees every
/// lowered value, a `fn(&mut Lowerer, Self) -> Self`. All three are optional. Conversions chain, but must not loop.
macro_rules! kind {
    (@around) => { |_, lowered| lowered };
    (@around $around:expr) => { $around };
    (
        $type:ty, $noun:literal
        $(, from [$($from:ty => $convert:expr),* $(,)?])?
        $(, try_from [$($try_from:ty => $try_convert:expr),* $(,)?])?
        $(, around = $around:expr)? $(,)?
    ) => {
        impl $crate::ludemes::declare::Arg for $type {
            const SHAPE: $crate::check::Shape = $crate::check::Shape::Kind(&$crate::check::Kind {
                id: std::any::TypeId::of::<$type>,
                name: stringify!($type),
                noun: $noun,
                from: &[
                    $($(<$from as $crate::ludemes::declare::Arg>::SHAPE,)*)?
                    $($(<$try_from as $crate::ludemes::declare::Arg>::SHAPE,)*)?
                ],
            });

            fn lower(cx: &mut $crate::ludemes::Lowerer, value: &$crate::check::Checked) -> $crate::ludemes::declare::Lowered<Self> {
                let conversions: &[$crate::ludemes::declare::glue::LowerAs<Self>] = &[
                    $($(|cx, value| <$from as $crate::ludemes::declare::Arg>::lower(cx, value).map($convert),)*)?
                    $($(|cx, value| {
                        let convert: fn(&mut $crate::ludemes::Lowerer, $try_from) -> _ = $try_convert;
                        <$try_from as $crate::ludemes::declare::Arg>::lower(cx, value).and_then(|from| convert(cx, from))
                    },)*)?
                ];
                $crate::ludemes::declare::glue::lower_kind(cx, value, conversions, $crate::ludemes::declare::kind!(@around $($around)?))
            }
        }
    };
}

pub(crate) use {choice, keywords, kind, ludemes, topics};
