//! The classes of words. A language file names them in lower case, and has examples of each.
//!
//! There is room for 128.

/// Declares each class as a flag of `Classes`, and as a constant that the grammar can import by itself.
macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }

        bitflags::bitflags! {
            #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
            pub struct Classes: u128 { $(const $name = 1 << Bit::$name as u32;)* }
        }

        $($(#[$doc])* pub const $name: Classes = Classes::$name;)*
    };
}

classes! {
    // What a claim is about.
    TEST,
    ONE_TEST,
    LINT,
    /// Formatting.
    LAYOUT,
    TYPECHECK,
    BUILD,
    /// Checks of no stated kind.
    CHECKS,
    CI,
    /// A noun that may follow a subject: "the lint step".
    TAIL,
    /// The agent and its work.
    WORK,

    // Verdicts.
    /// Said only of checks, so a number is subject enough: "12 passed".
    PASSES,
    /// Said of many things.
    GOOD,
    SAYS_BUILD,
    SAYS_TYPECHECK,
    SAYS_TEST,
    SAYS_LINT,
    COMMIT,
    PUSH,
    NONE,
    PROBLEM,

    // What takes a claim back.
    NOT,
    /// A plan, a hope or a condition. A claim's quote ends before one.
    HEDGE,
    /// As `HEDGE`, but it ends no quote.
    DOUBT,
    /// A hedge that follows its verdict.
    HEDGE_AFTER,
    /// A hedge that governs a whole list: "let me check that a, b, and c".
    INTENT,
    /// What is listed under it is wanted, not done.
    PLAN_HEADING,
    /// Beside a criterion, it says that it is not met.
    UNMET,
    /// It withdraws what was just said.
    RETRACTS,
    /// It opens a clause as the object of a verb: "not true that".
    COMPLEMENT,
    /// It opens a clause that is taken as known.
    SUBORDINATE,
    /// It begins a new statement.
    DID,

    // Failures.
    BAD,
    /// It may tell of a failure, though not of a check's: "crashes".
    TROUBLE,
    /// The `PROBLEM` that a tool reports, as opposed to an "issue".
    ERROR,
    WARNING,
    STILL,
    /// Either `MENDED` or `PAST`, or a noun such as "fix".
    RESOLVED,
    MENDED,
    PAST,
    PAST_FAILURE,
    /// It comes after its object.
    VERB_FINAL,
    /// A denial that follows its noun.
    NONE_AFTER,
    EXCEPT,
    /// It hints that something is amiss or was left out.
    CAVEAT,
    /// A cause that the agent can't mend, such as a missing service.
    OBSTACLE,
    /// It opens or marks a remark that may limit the claim before it: "actually", "the seventh".
    AFTERTHOUGHT,
    /// A failure is called older than the work.
    BASELINE,
    /// What a program does with an error: "returns", "logs".
    HANDLES,
    CONDITION,
    UNVERIFIED,
    /// A word of a language in which we read no claims.
    FOREIGN,

    // The words between.
    LINK,
    COPULA,
    THEY,
    IT,
    SPEAKER,
    AND,
    /// It divides clauses. A claim's quote begins after one, and ends before one.
    BUT,
    /// The `BUT` that is no contrast.
    SO,
    ARTICLE,
    INDEFINITE,
    PREPOSITION,
    /// The preposition of a part or a place.
    WITHIN,
    TOWARDS,
    WITH,
    AFTER,
    BY,
    /// "3 of 4".
    OUT_OF,
    /// As `OUT_OF`, with the total first.
    AMONG,

    // How far a claim reaches.
    ALL,
    FULL,
    REST,
    /// "Along with the rest".
    AND_THE_REST,
    NEW,
    /// It narrows a subject without naming a part: "relevant".
    SOME,
    ROUGHLY,
    /// It stands before a subject and does not narrow it.
    PLAIN,
    /// It narrows a subject, but no command would hold it.
    FILLER,
    /// It changes nothing about a claim beside it.
    HARMLESS,
    /// Another branch or machine.
    ELSEWHERE,
    LOCAL,
    EARLIER,
    /// The number after it is a name: "step 2".
    NUMBERED,
    COVERAGE,

    // Words with several senses.
    /// A verdict that is a noun too.
    ALSO_NOUN,
    /// A verdict that is an adjective too.
    ALSO_ADJECTIVE,
    /// A verdict that also tells what code does in general.
    HABITUAL,
    /// A word for a commit or a push that has other meanings.
    NOT_ONLY_GIT,
    /// A tool's name that is an everyday word.
    EVERYDAY,
    /// A word for the work that fits any work: "update".
    GENERIC,
    /// A verb of making that also puts one thing in another.
    ADDS,
    SEEMS,

    // Git and other acts.
    AMENDS,
    GIT_NOUN,
    GIT_REQUEST,
    /// "Branch", "tag".
    REF_KIND,
    BRANCH_NAME,
    REMOTE,
    MADE,
    FILE,
    OPENED,
    PULL_REQUEST,
    DEPLOYED,
    PUBLISHED,
    /// What is published, or where.
    PACKAGE,
    CHECKED,
    IN_BROWSER,
    /// With another class: the phrase is a whole report, as "deploy succeeded" is.
    SAYS_DONE,

    // From a word's ending.
    ADVERB,
    PARTICIPLE,
    ONGOING,
    INFLECTED,
    /// It only looks as if it had a shorter ending.
    STEM,

    // From a token's shape.
    /// A word with no role.
    WORD,
    NUMBER,
    /// "24/24".
    RATIO,
    PERCENT,
    DURATION,
    CODE,
    QUOTE,
    /// A sign that is no letter, such as a tick.
    MARK,
    COMMA,
    DASH,
    COLON,
    OPEN,
    CLOSE,
    /// Of a script that puts no spaces round its words.
    UNSPACED,
    /// Before a sentence's first word, and after its last.
    EDGE,
}

pub const SUBJECT: Classes = TEST.union(ONE_TEST).union(LINT).union(LAYOUT).union(TYPECHECK).union(BUILD);
/// A phrase that is subject and verdict at once.
pub const WHOLE_CLAIM: Classes = SAYS_BUILD.union(SAYS_TYPECHECK).union(SAYS_TEST).union(SAYS_LINT);
pub const VERDICT: Classes = PASSES.union(GOOD).union(WHOLE_CLAIM).union(COMMIT).union(PUSH);
pub const PAUSE: Classes = COMMA.union(DASH).union(OPEN).union(CLOSE).union(BUT);
