//! The stable codes of diagnostics. A code is never renumbered or given another meaning.

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $name:ident = $id:literal,)+) => {
        /// The kind of problem that a diagnostic reports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $doc])+ $name,)+
        }

        impl Code {
            /// Every code, in order.
            pub const ALL: &[Code] = &[$(Code::$name),+];

            /// The code as printed, such as `E0301`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Code::$name => $id,)+
                }
            }

            /// What the problem is, and the usual way out.
            pub fn explanation(self) -> &'static str {
                match self {
                    $(Code::$name => concat!($($doc),+).trim_start(),)+
                }
            }
        }
    };
}

codes! {
    /// The description is past one of the limits on nesting, expansion, ranges or board size.
    Limit = "E0001",
    /// The description is valid Ludii, but uses something that gdc does not play.
    Unsupported = "E0002",
    /// A bracket is never closed, closes nothing, or closes a bracket of another kind.
    Bracket = "E0101",
    /// A string has no closing quote.
    UnclosedString = "E0102",
    /// A character that the language does not use, often a curly quote or a no-break space pasted from a document.
    StrayCharacter = "E0103",
    /// A file holds exactly one `(game ...)` or `(match ...)`. This one has none, or several.
    GameCount = "E0104",
    /// A define is called that is not in the file, the prelude or the folder or jar given with `--defs`.
    UnknownDefine = "E0201",
    /// A `(define ...)` lacks its quoted name, or its file cannot be read.
    BadDefine = "E0202",
    /// A define calls itself, directly or through others, so its expansion would never end.
    RecursiveDefine = "E0203",
    /// An `(option ...)` or a `(ruleset ...)` is malformed.
    BadOption = "E0204",
    /// A `<Tag>`, an `--option` or a `--ruleset` names something that the file does not declare.
    UnknownOption = "E0205",
    /// The two ends of a range such as `0..9` or `"A1".."C3"` are not both integers or both coordinates.
    BadRange = "E0206",
    /// A reconstruction leaves this part open, as `[#]` or as alternatives such as `[3 | 4]`. Fill it in, or choose an
    /// option that does. `gdc expand --completions` writes a game for each way to choose among the alternatives.
    OpenGap = "E0207",
    /// A list starts with something that is not the name of a ludeme.
    UnknownLudeme = "E0301",
    /// An argument is not of the type that its place calls for.
    WrongType = "E0302",
    /// A ludeme lacks an argument that it needs.
    MissingArgument = "E0303",
    /// A ludeme has an argument too many, or one out of order.
    UnexpectedArgument = "E0304",
    /// An argument has a label that its ludeme does not know, or lacks the label that it needs.
    WrongLabel = "E0305",
    /// A bare word is none of the constants allowed in its place.
    UnknownConstant = "E0306",
    /// The form is from an early version of Ludii, as in the papers about it. `gdc check --fix` rewrites it
    /// where it has only one reading.
    Outdated = "E0307",
    /// An argument has the right type, but a value that its ludeme cannot work with.
    InvalidArgument = "E0401",
    /// No piece of this name is declared in the equipment. Where Ludii plays on so does gdc, but `gdc check` still
    /// refuses a name in `(id ...)` or `(piece ...)` that is one letter from a declared one.
    UnknownPiece = "E0402",
    /// No region, track, map, container, phase or variable has this name. Where Ludii plays on, this is a warning.
    UnknownName = "E0403",
    /// The board has no such site or coordinate.
    UnknownSite = "E0404",
    /// The board cannot be built as described.
    InvalidBoard = "E0405",
    /// The rules need a part that the game lacks, such as a board, a hand, dice or a track.
    MissingPart = "E0406",
    /// A match names a game whose file is not found. `gdc check` only warns, but the match cannot be played.
    MissingSubgame = "E0407",
    /// A rule failed while the game was being played.
    RunTime = "E0501",
    /// In the playouts of `--play`, a game of GDL ended with no goal for some role, or with two. gdc pays 0 for none, and
    /// the lower of two.
    UndefinedGoal = "E0502",
    /// In the playouts of `--play`, a game of GDL ran to the limit on its length, though every game must end.
    Endless = "E0503",
    /// Some text of a GDL file is not a fact or a rule, or a part of a rule is not a literal or a term.
    NotASentence = "E0601",
    /// A variable of a GDL rule's head, of a `not` or of a `distinct` is in no positive literal, so nothing gives it a value.
    UnsafeVariable = "E0602",
    /// A relation of GDL depends on its own negation, so the rules have no one meaning.
    UnstratifiedNegation = "E0603",
    /// A recursive rule of GDL builds ever larger terms.
    UnboundedRecursion = "E0604",
    /// A keyword of GDL is missing, has the wrong arguments, or stands where the language does not allow it.
    MisusedKeyword = "E0605",
    /// A line of a file of rule tests cannot be read, or a test checks nothing.
    BadTest = "E0701",
    /// Some text has no effect: it stands outside the game, or is a label with no value.
    Ignored = "W0101",
    /// gdc accepts this, but Ludii refuses it or reads it in a surprising way.
    Portability = "W0102",
    /// Nothing calls this define, under any option. Remove it, or check the spelling where it was meant to be used.
    UnusedDefine = "W0201",
    /// Two defines have the same name. Only the first counts.
    DuplicateDefine = "W0202",
    /// A define is given more arguments than its `#1`, `#2`, ... use, so the rest are dropped.
    DefineArguments = "W0203",
    /// No tag of this option is used, so choosing an item changes nothing.
    UnusedOption = "W0204",
    /// An option's item has more or fewer arguments in `<...>` than the option has parameters in `args:`.
    ItemArguments = "W0205",
    /// A ruleset chooses an item that no option has, so the ruleset cannot be played.
    BrokenRuleset = "W0206",
    /// A kind of piece is declared, but no rule places it or refers to it.
    UnusedPiece = "W0401",
    /// A line is asked for that is longer than any on the board, so the condition never holds.
    LineTooLong = "W0402",
    /// No `(nextPhase ...)` leads to this phase from the one that play starts in.
    UnreachablePhase = "W0403",
    /// A condition holds in no position, or nothing leads to a rule, so the rule never applies.
    NeverApplies = "W0404",
    /// Ludii takes this argument and then ignores it, and so does gdc.
    NoEffect = "W0405",
    /// A result is for a player who is not in the game, or is one that does nothing, such as a team's loss.
    VoidResult = "W0406",
    /// Every end rule is tried, even once the game is over, and the last `payoffs` or `byScore` that applies replaces
    /// any result before it.
    ResultReplaced = "W0407",
    /// As in Ludii, `(sites Hand Shared)` is the first hand of the equipment, whoever owns it.
    WrongHand = "W0408",
    /// A region of the equipment asks about the position, but is worked out only once, on an empty board. Write it as a
    /// define to have it follow the game.
    FixedRegion = "W0409",
    /// Two start rules put different pieces on one site, and the later replaces the earlier.
    StartOverlap = "W0410",
    /// The players get fewer cards or dominoes than `deal` asks for.
    ShortDeal = "W0411",
    /// A die or a random number is uneven in a way that looks like a slip.
    UnfairDice = "W0412",
    /// What a player sees of the first position is enough to tell what is hidden from them.
    OpenSecret = "W0413",
    /// In the playouts of `--play`, this end rule never ended a game. It may only be rare: try more playouts.
    EndNeverFires = "W0501",
    /// In the playouts of `--play`, this rule never gave a legal move. It may only be rare: try more playouts.
    MoveNeverOffered = "W0502",
    /// Every playout of `--play` ran to the turn limit, so the end rules may be out of reach.
    OnlyTurnLimit = "W0503",
    /// In the playouts of `--play`, a player never had more than one legal move.
    NoChoice = "W0504",
    /// An end rule drew most of the playouts of `--play`. Careful players may draw less: `gdc balance` tells.
    MostlyDrawn = "W0505",
    /// A relation of GDL is used with different numbers of arguments. Each number makes a relation of its own.
    ClashingArity = "W0601",
    /// A rule of GDL asks about a relation that no fact or rule gives, so it never holds.
    UndefinedRelation = "W0602",
}

impl std::fmt::Display for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.id())
    }
}
