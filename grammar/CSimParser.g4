// C-SIM, in both dialects. The grammar knows declarations and statements, and treats an expression
// as balanced tokens, so any C++ passes. One token of lookahead decides almost every choice.
parser grammar CSimParser;

options { tokenVocab = CSimLexer; }

model : declaration* EOF;

declaration
  : process
  | parameter
  | data
  | routine
  | continuous
  | rate
  | namespaceDefinition
  | access
  | Directive
  | cppDeclaration
  ;

// C-SIM's declarations

process    : Process Identifier parens? declaration* phase* EndProcess;
phase      : (Phase | ClassicPhase) (parens | Identifier | Number) statements;
parameter  : Parameter expression Semicolon;
data       : (JobData | QueueData | ProcessData parens) members Semicolon;
routine    : Routine expression functionBody;
continuous : Continuous expression Semicolon;
rate       : Rate parens expression Semicolon;

// C++'s declarations

namespaceDefinition : Namespace (word | parens | brackets)* members;
access              : Access Operator;
cppDeclaration      : expression (Semicolon | functionBody) | Semicolon;
members             : OpenMembers declaration* CloseBrace;
functionBody        : OpenFunction statements CloseBrace handler*;

// Statements

statements : (mark | statement)*;
body       : mark* statement;
mark       : (Case expression | Default | Label) CaseColon | Directive;

statement
  : simulationStatement
  | classicSimulation
  | classicIf
  | block
  | ifStatement
  | switchStatement
  | whileStatement
  | doStatement
  | forStatement
  | tryStatement
  | jump
  | simpleStatement
  ;

// A wait or the end of a phase, such as: Acquire(r) Priority(2) Timeout(5) { ... }
simulationStatement : StatementName parens? clause* (timeout | Semicolon);
clause              : ClauseName parens;
timeout             : Timeout parens block;

classicSimulation : StartSimulation parens classicProcess* EndSimulation;
classicProcess    : ClassicProcess parens phase*;
classicIf         : ClassicIf expression classicThen classicElse? ClassicIfEnd;
classicThen       : ClassicThen statements;
classicElse       : ClassicElse statements;

block           : OpenBlock statements CloseBrace;
ifStatement     : If Identifier? header body (Else body)?;  // the Identifier is constexpr
switchStatement : Switch header body;
whileStatement  : While header body;
doStatement     : Do body While header Semicolon;
forStatement    : For header body;
header          : OpenParen expression? (Semicolon expression?)* CloseParen;
tryStatement    : Try block handler+;
handler         : Catch parens block;
jump            : (Break | Continue | Return | Goto) expression? Semicolon;
simpleStatement : expression? Semicolon;

// Expressions, and declarations up to their end

expression : (word | nested) (word | nested | Directive)*;
word       : Identifier | Number | Literal | RawString | Operator | This;
nested     : parens | brackets | list | lambdaBody | members;
parens     : OpenParen (word | nested | Directive | Semicolon)* CloseParen;
brackets   : OpenBracket (word | nested | Directive)* CloseBracket;
list       : OpenList (word | nested | Directive | Semicolon)* CloseBrace;
lambdaBody : OpenLambda statements CloseBrace;
