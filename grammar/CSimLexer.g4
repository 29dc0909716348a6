// The tokens of a preprocessed model: no comments and no macros are left.
lexer grammar CSimLexer;

// A model may use most of C-SIM's words as names of its own, and C++ uses braces for three things.
// So these tokens are told apart by where they stand (compiler/syntax/classify.cpp).
tokens {
  Parameter, Routine, Continuous, Rate, JobData, QueueData,
  StatementName,  // Delay, NextAfter, Terminate and so on
  ClauseName,     // Priority, Preempted
  Timeout,
  ProcessData, StartSimulation, EndSimulation, ClassicProcess, ClassicPhase,
  ClassicIf, ClassicThen, ClassicElse, ClassicIfEnd,
  Label,          // a name before the colon of a goto label
  CaseColon,      // the colon that ends a case label
  Access,         // public, protected or private before a colon
  Namespace,      // namespace, or the extern of extern "C", before a body
  OpenBlock,      // { before statements
  OpenLambda,     // { before a lambda's statements
  OpenFunction,   // { before a function's statements
  OpenMembers     // { before declarations
}

Process    : 'Process';
EndProcess : 'EndProcess';
Phase      : 'Phase';
This       : 'THIS';

If       : 'if';
Else     : 'else';
For      : 'for';
While    : 'while';
Do       : 'do';
Switch   : 'switch';
Case     : 'case';
Default  : 'default';
Break    : 'break';
Continue : 'continue';
Return   : 'return';
Goto     : 'goto';
Try      : 'try';
Catch    : 'catch';

OpenParen    : '(';
CloseParen   : ')';
OpenBracket  : '[';
CloseBracket : ']';
OpenList     : '{';
CloseBrace   : '}';
Semicolon    : ';';

// Only the opening of a raw string: finding its end takes a back-reference.
RawString  : Encoding? 'R"' ~[ ()\\\n]* '(';
Literal    : Encoding? ('"' (~["\\\n] | '\\' .)* '"' | '\'' (~['\\\n] | '\\' .)+ '\'') Letter*;
Number     : '.'? [0-9] (Letter | [0-9.] | '\'' (Letter | [0-9]) | [eEpP] [+-])*;
Identifier : Letter (Letter | [0-9])*;
Operator
  : '::' | '->' '*'? | '.*' | '...' | '++' | '--' | '&&' | '||' | '<=>'
  | ('<<' | '>>' | [-+*/%^&|<>=!]) '='?
  | [~?:,.]
  ;
Directive  : '#' ~[\n]*;
Space      : [ \t\r\n\f\u000B]+ -> skip;
Stray      : .;

fragment Encoding : 'u8' | [uUL];
// Bytes outside ASCII arrive as '$'. The preprocessor may spell them \u00e4.
fragment Letter   : [a-zA-Z_$] | '\\' [uU];
