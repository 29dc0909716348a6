#pragma once

// Every diagnostic of csimc. Each has an entry in docs/diagnostics.md and a test.

#include <string_view>

namespace csimc::diag {

enum class Severity { kError, kWarning, kNote };

struct Name {
  std::string_view text;
  Severity severity = Severity::kError;
};

// Reading the source
inline constexpr Name kUnreadableFile{"unreadable-file"};
inline constexpr Name kNotText{"not-text"};
inline constexpr Name kSourceTooLarge{"source-too-large"};
inline constexpr Name kIncludeTooDeep{"include-too-deep"};
inline constexpr Name kBadDiagram{"bad-diagram"};

// Syntax
inline constexpr Name kSyntax{"syntax"};
inline constexpr Name kStrayCharacter{"stray-character"};
inline constexpr Name kUnbalancedBracket{"unbalanced-bracket"};
inline constexpr Name kNestingTooDeep{"nesting-too-deep"};
inline constexpr Name kMissingSemicolon{"missing-semicolon"};
inline constexpr Name kMissingEnd{"missing-end"};
inline constexpr Name kReservedWord{"reserved-word"};
inline constexpr Name kOldC{"old-c"};
inline constexpr Name kRetiredName{"retired-name"};

// Declarations
inline constexpr Name kMissingMain{"missing-main"};
inline constexpr Name kMisplacedDeclaration{"misplaced-declaration"};
inline constexpr Name kTooManyProcesses{"too-many-processes"};
inline constexpr Name kDuplicateName{"duplicate-name"};
inline constexpr Name kBadParameter{"bad-parameter"};
inline constexpr Name kBadRate{"bad-rate"};
inline constexpr Name kNoRate{"no-rate", Severity::kWarning};
inline constexpr Name kUsedTooEarly{"used-too-early"};

// Names
inline constexpr Name kUnknownName{"unknown-name"};
inline constexpr Name kUnknownProcess{"unknown-process"};
inline constexpr Name kUnknownField{"unknown-field"};
inline constexpr Name kMissingThis{"missing-this"};
inline constexpr Name kMisplacedThis{"misplaced-this"};
inline constexpr Name kFieldOrGlobal{"field-or-global", Severity::kWarning};
inline constexpr Name kHiddenBuiltin{"hidden-builtin"};
inline constexpr Name kReadOnly{"read-only"};
inline constexpr Name kWrongArguments{"wrong-arguments"};
inline constexpr Name kIntegerDivision{"integer-division", Severity::kWarning};

// Phases
inline constexpr Name kNoPhase{"no-phase"};
inline constexpr Name kUnknownPhase{"unknown-phase"};
inline constexpr Name kDuplicatePhase{"duplicate-phase"};
inline constexpr Name kUnreachablePhase{"unreachable-phase", Severity::kWarning};
inline constexpr Name kFallsOffPhase{"falls-off-phase"};
inline constexpr Name kDeadCode{"dead-code", Severity::kWarning};
inline constexpr Name kMisplacedJump{"misplaced-jump"};

// Waits and routines
inline constexpr Name kMisplacedStatement{"misplaced-statement"};
inline constexpr Name kBadClause{"bad-clause"};
inline constexpr Name kBadCondition{"bad-condition"};
inline constexpr Name kContinuousEquality{"continuous-equality", Severity::kWarning};
inline constexpr Name kCannotKeepLocal{"cannot-keep-local"};
inline constexpr Name kBeforeClassicWait{"before-classic-wait", Severity::kWarning};
inline constexpr Name kShortLivedArgument{"short-lived-argument"};
inline constexpr Name kHiddenDependence{"hidden-dependence", Severity::kWarning};
inline constexpr Name kTooManyWaits{"too-many-waits"};
inline constexpr Name kBadRoutineCall{"bad-routine-call"};
inline constexpr Name kRecursiveRoutine{"recursive-routine"};
inline constexpr Name kMissingReturn{"missing-return"};

}  // namespace csimc::diag
