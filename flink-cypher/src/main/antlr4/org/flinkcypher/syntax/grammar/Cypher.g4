// Read-only openCypher, with the reading forms of Neo4j's Cypher 5 and Cypher 25.
//
// No decision looks past a nested expression, so parsing takes linear time. Where Cypher needs to (is this bracket a
// pattern, a comprehension or a plain value?), BracketRoles has already answered by retyping a token.
// ContextualTokens has done the same for types, and for words that are keywords in one place only.
// What is refused (writing clauses, administration) is not here: SyntaxErrors names it.
grammar Cypher;

options { caseInsensitive = true; }

tokens {
    PATTERN_LPAREN, LIST_COMPREHENSION_LBRACKET, PATTERN_COMPREHENSION_LBRACKET, RESULT_BAR,
    TYPE, NORMALIZED, NORMAL_FORM, DYNAMIC_LABEL, MATCH_MODE, TRIM, TRIM_SIDE, TRIM_FROM,
    MAP_COMPREHENSION_LBRACE, RESULT_COLON, LABELED, CHRONOLOGY, TEMPLATE_HEAD, TEMPLATE_MIDDLE, TEMPLATE_TAIL
}

// Queries

statement : query ';'? EOF ;
query : stage (NEXT stage)* ;
stage : operand (union operand)* | whenBranch+ (ELSE otherwise=operand)? ;
union : UNION (ALL | DISTINCT)? ;
whenBranch : WHEN expression THEN operand ;
operand : singleQuery | '{' query '}' ;
singleQuery : clause+ (returnClause | FINISH)? | returnClause | FINISH ;
clause
    : matchClause | unwindClause | callClause | procedureClause | withClause | letClause | filterClause | heldClause
    | paging
    ;

matchClause : OPTIONAL? MATCH MATCH_MODE? patterns hint* where? ;
hint
    : USING JOIN ON variable (',' variable)*
    | USING SCAN variable ':' labelUnion
    | USING IDENTIFIER? INDEX SEEK? variable ':' name '(' name (',' name)* ')'
    ;
unwindClause : UNWIND expression AS variable | FOR variable IN expression ;
letClause : LET letItem (',' letItem)* ;
letItem : variable '=' expression ;
filterClause : FILTER WHERE? expression ;
heldClause : HELD FOR expression ;
callClause : OPTIONAL? CALL imports? '{' query '}' ;
imports : '(' (STAR | variable (',' variable)*)? ')' ;
procedureClause : OPTIONAL? CALL functionName ('(' (expression (',' expression)*)? ')')? (YIELD yields where?)? ;
yields : STAR | yieldItem (',' yieldItem)* ;
yieldItem : name (AS variable)? ;
withClause : WITH projection where? ;
returnClause : RETURN projection ;
where : WHERE expression ;

projection : DISTINCT? (STAR | projectionItem) (',' projectionItem)* grouping? paging? ;
grouping : GROUP BY (ALL | '(' ')' | expression (',' expression)*) ;
projectionItem : expression (AS name)? ;
paging : ORDER BY sortItem (',' sortItem)* skip? limit? | skip limit? | limit ;
skip : (SKIP_ | OFFSET) expression ;
limit : LIMIT expression ;
sortItem : expression (ASC | ASCENDING | DESC | DESCENDING)? ;

// Patterns

patterns : pattern (',' pattern)* ;
pattern : (variable '=')? (shortestPath | selector? pathMode? chain) ;
selector
    : (ANY | ALL) SHORTEST pathWord?
    | ALL pathWord?
    | ANY pathCount? pathWord?
    | SHORTEST pathCount? pathWord? (GROUP | GROUPS)?
    ;
pathCount : INTEGER | PARAMETER ;
pathMode : (WALK | TRAIL | ACYCLIC) pathWord? groups=(GROUP | GROUPS)? ;
pathWord : PATH | PATHS ;
chain : (path | group)+ ;
group : '(' (variable '=')? chain where? ')' quantifier? ;
quantifier : STAR | '+' | '{' (from=INTEGER | from=INTEGER? ',' to=INTEGER?) '}' ;
shortestPath : (SHORTESTPATH | ALLSHORTESTPATHS) '(' path ')' ;
path : node (relationship node)* ;
node : ('(' | PATTERN_LPAREN) nodeBody ;
nodeBody : variable? labels? properties? where? ')' ;
relationship : LT? '-' ('[' variable? labels? length? properties? where? ']')? '-' GT? quantifier? ;
length : STAR from=INTEGER? (DOTS to=INTEGER?)? ;
properties : map | PARAMETER ;
// A pattern where an expression could stand.
barePath : PATTERN_LPAREN nodeBody (relationship node)+ ;

labels : colonLabels | IS labelUnion ;
colonLabels : (':' labelUnion)+ ;
labelUnion : labelIntersection (BAR ':'? labelIntersection)* ;
labelIntersection : labelFactor ('&' labelFactor)* ;
labelFactor : BANG* (name | PERCENT | '(' labelUnion ')' | DYNAMIC_LABEL '(' expression ')') ;

// Expressions, loosest binding first

expression : exclusiveOr (OR exclusiveOr)* ;
exclusiveOr : conjunction (XOR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT* comparison ;
comparison : tested (comparator tested)* ;
comparator : '=' | '<>' | '!=' | LT | '<=' | GT | '>=' ;
tested : sum test* ;
test : textOrNullTest | (IN | CONTAINS) sum | IS (NOT? LABELED)? labelUnion ;
textOrNullTest
    : (STARTS WITH | ENDS WITH | MATCHES | IS NOT? CHRONOLOGY) sum
    | IS NOT? (NULL | NORMAL_FORM? NORMALIZED | TYPE)
    | TYPE
    ;
sum : product (operators+=('+' | '-' | '||') product)* ;
product : power (operators+=(STAR | '/' | PERCENT) power)* ;
power : signed (operators+='^' signed)* ;
signed : signs+=('+' | '-')* atom access* colonLabels? ;

access
    : '.' name
    | '[' (from=expression (DOTS to=expression?)? | DOTS to=expression?) ']'
    ;

atom
    : value=(INTEGER | FLOAT | STRING | TRUE | FALSE | NULL)                                  # literal
    | PARAMETER                                                                               # parameter
    | '(' expression ')'                                                                      # parenthesized
    | '[' (expression (',' expression)*)? ']'                                                 # list
    | map                                                                                     # mapLiteral
    | (TEMPLATE | TEMPLATE_HEAD expression (TEMPLATE_MIDDLE expression)* TEMPLATE_TAIL)       # template
    | MAP_COMPREHENSION_LBRACE (variable ':')? iteration where?
          RESULT_BAR key=expression RESULT_COLON value=expression '}'                         # mapComprehension
    | CASE (subject=expression simpleWhen+ | searchedWhen+) (ELSE otherwise=expression)? END  # conditional
    | LIST_COMPREHENSION_LBRACKET iteration where? (RESULT_BAR expression)? ']'               # listComprehension
    | PATTERN_COMPREHENSION_LBRACKET (variable '=')? barePath where? RESULT_BAR expression ']' # patternComprehension
    | kind=(ALL | ANY | NONE | SINGLE) '(' iteration where ')'                          # quantified
    | REDUCE '(' variable '=' initial=expression ',' iteration RESULT_BAR step=expression ')' # reduction
    | ALLREDUCE '(' variable '=' initial=expression ',' iteration RESULT_BAR step=expression
          ',' condition=expression ')'                                                        # allReduction
    | TRIM '(' TRIM_SIDE? character=expression? TRIM_FROM text=expression ')'                 # trimming
    | barePath                                                                                # patternPredicate
    | shortestPath                                                                            # shortestPathValue
    | kind=(EXISTS | COUNT | COLLECT) '{' (query | patterns where?) '}'                       # subquery
    | functionName '(' DISTINCT? (STAR | expression (',' expression)*)? ')'                   # call
    | variable '{' (mapSelector (',' mapSelector)*)? '}'                                      # mapProjection
    | variable                                                                                # read
    ;

searchedWhen : WHEN condition=expression THEN result=expression ;
simpleWhen : WHEN candidate (',' candidate)* THEN expression ;
candidate : textOrNullTest | comparator? expression ;
iteration : variable IN expression ;
map : '{' (mapEntry (',' mapEntry)*)? '}' ;
mapEntry : name ':' expression ;
mapSelector : '.' (STAR | name) | mapEntry | variable ;

// Names. ContextualTokens lets most of the words that `name` adds to `variable` be variables too.

functionName : IDENTIFIER | QUOTED_NAME | COUNT | COLLECT | EXISTS | variable ('.' name)+ ;
name : variable | CASE | DISTINCT | FALSE | NOT | NULL | TRUE | WHEN | WHERE ;
variable
    : IDENTIFIER | QUOTED_NAME
    | ACYCLIC | ALL | ALLREDUCE | ALLSHORTESTPATHS | AND | ANY | AS | ASC | ASCENDING | BY | CALL | COLLECT
    | CONTAINS | COUNT | DESC | DESCENDING | ELSE | END | ENDS | EXISTS | FILTER | FINISH | FOR | GROUP | GROUPS
    | HELD | IN | INDEX | IS | JOIN | LET | LIMIT | MATCH | NEXT | NONE | OFFSET | ON | OPTIONAL | OR | ORDER | PATH
    | PATHS | REDUCE | RETURN | SCAN | SEEK | SHORTEST | SHORTESTPATH | SINGLE | SKIP_ | STARTS | THEN | TRAIL
    | UNION | UNWIND | USING | WALK | WITH | XOR | YIELD
    ;

// Tokens

ACYCLIC : 'ACYCLIC' ;
ALL : 'ALL' ;
ALLREDUCE : 'ALLREDUCE' ;
ALLSHORTESTPATHS : 'ALLSHORTESTPATHS' ;
AND : 'AND' ;
ANY : 'ANY' ;
AS : 'AS' ;
ASC : 'ASC' ;
ASCENDING : 'ASCENDING' ;
BY : 'BY' ;
CALL : 'CALL' ;
CASE : 'CASE' ;
COLLECT : 'COLLECT' ;
CONTAINS : 'CONTAINS' ;
COUNT : 'COUNT' ;
DESC : 'DESC' ;
DESCENDING : 'DESCENDING' ;
DISTINCT : 'DISTINCT' ;
ELSE : 'ELSE' ;
END : 'END' ;
ENDS : 'ENDS' ;
EXISTS : 'EXISTS' ;
FALSE : 'FALSE' ;
FILTER : 'FILTER' ;
FINISH : 'FINISH' ;
FOR : 'FOR' ;
GROUP : 'GROUP' ;
GROUPS : 'GROUPS' ;
HELD : 'HELD' ;
IN : 'IN' ;
INDEX : 'INDEX' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
LET : 'LET' ;
LIMIT : 'LIMIT' ;
MATCH : 'MATCH' ;
NEXT : 'NEXT' ;
NONE : 'NONE' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
OFFSET : 'OFFSET' ;
ON : 'ON' ;
OPTIONAL : 'OPTIONAL' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
PATH : 'PATH' ;
PATHS : 'PATHS' ;
REDUCE : 'REDUCE' ;
RETURN : 'RETURN' ;
SCAN : 'SCAN' ;
SEEK : 'SEEK' ;
SHORTEST : 'SHORTEST' ;
SHORTESTPATH : 'SHORTESTPATH' ;
SINGLE : 'SINGLE' ;
SKIP_ : 'SKIP' ;
STARTS : 'STARTS' ;
THEN : 'THEN' ;
TRAIL : 'TRAIL' ;
TRUE : 'TRUE' ;
UNION : 'UNION' ;
UNWIND : 'UNWIND' ;
USING : 'USING' ;
WALK : 'WALK' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WITH : 'WITH' ;
XOR : 'XOR' ;
YIELD : 'YIELD' ;

LPAREN : '(' ;
RPAREN : ')' ;
LBRACKET : '[' ;
RBRACKET : ']' ;
LBRACE : '{' ;
RBRACE : '}' ;
COMMA : ',' ;
COLON : ':' ;
SEMICOLON : ';' ;
DOT : '.' ;
DOTS : '..' ;
BAR : '|' ;
AMPERSAND : '&' ;
BANG : '!' ;
EQUAL : '=' ;
NOT_EQUAL : '<>' ;
BANG_EQUAL : '!=' ;
LT : '<' ;
LE : '<=' ;
GT : '>' ;
GE : '>=' ;
MATCHES : '=~' ;
PLUS : '+' ;
MINUS : '-' ;
CONCATENATE : '||' ;
STAR : '*' ;
SLASH : '/' ;
PERCENT : '%' ;
CARET : '^' ;

FLOAT : Digits? '.' Digits Exponent? | Digits Exponent ;
// Takes in any letters that follow, so that `12ab` is one wrong number and not a number and a name.
INTEGER : [0-9] NamePart* ;
STRING : '\'' (~['\\] | '\\' .)* '\'' | '"' (~["\\] | '\\' .)* '"' ;
// Only the start of s'…{x}…'. TemplateLexer reads on from there.
TEMPLATE : 'S' ['"] ;
PARAMETER : '$' (NamePart+ | QUOTED_NAME) ;
IDENTIFIER : NameStart NamePart* ;
QUOTED_NAME : ('`' ~'`'* '`')+ ;

SPACE : [\p{White_Space}\u001C-\u001F]+ -> skip ;
LINE_COMMENT : '//' ~'\n'* -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
UNCLOSED_COMMENT : '/*' ;
UNKNOWN : . ;

fragment Digits : [0-9] ('_'? [0-9])* ;
fragment Exponent : 'E' [+-]? Digits ;
fragment NameStart options { caseInsensitive = false; } : [\p{ID_Start}_] ;
fragment NamePart options { caseInsensitive = false; } : [\p{ID_Continue}] ;
