// Read-only openCypher, with the subqueries, label expressions and map projections of Neo4j 5.
//
// No decision looks past a nested expression, so parsing takes linear time. Where Cypher needs to (is this bracket a
// pattern, a comprehension or a plain value?), BracketRoles has already answered by retyping a token.
// What is refused (writing clauses, quantified path patterns) is not here: SyntaxErrors names it.
grammar Cypher;

options { caseInsensitive = true; }

tokens { PATTERN_LPAREN, LIST_COMPREHENSION_LBRACKET, PATTERN_COMPREHENSION_LBRACKET, RESULT_BAR }

// Queries

statement : query ';'? EOF ;
query : singleQuery (union singleQuery)* ;
union : UNION (ALL | DISTINCT)? ;
singleQuery : clause+ returnClause? | returnClause ;
clause : (matchClause | unwindClause | callClause | procedureClause) paging | withClause ;

matchClause : OPTIONAL? MATCH patterns where? ;
unwindClause : UNWIND expression AS variable ;
callClause : OPTIONAL? CALL imports? '{' query '}' ;
imports : '(' (STAR | variable (',' variable)*)? ')' ;
procedureClause : OPTIONAL? CALL functionName ('(' (expression (',' expression)*)? ')')? (YIELD yields where?)? ;
yields : STAR | yieldItem (',' yieldItem)* ;
yieldItem : name (AS variable)? ;
withClause : WITH projection where? ;
returnClause : RETURN projection ;
where : WHERE expression ;

projection : DISTINCT? (STAR | projectionItem) (',' projectionItem)* paging ;
projectionItem : expression (AS name)? ;
paging : (ORDER BY sortItem (',' sortItem)*)? ((SKIP_ | OFFSET) skip=expression)? (LIMIT limit=expression)? ;
sortItem : expression (ASC | ASCENDING | DESC | DESCENDING)? ;

// Patterns

patterns : pattern (',' pattern)* ;
pattern : (variable '=')? (shortestPath | path) ;
shortestPath : (SHORTESTPATH | ALLSHORTESTPATHS) '(' path ')' ;
path : node (relationship node)* ;
node : ('(' | PATTERN_LPAREN) nodeBody ;
nodeBody : variable? labels? properties? where? ')' ;
relationship : LT? '-' ('[' variable? labels? length? properties? where? ']')? '-' GT? ;
length : STAR from=INTEGER? (DOTS to=INTEGER?)? ;
properties : map | PARAMETER ;
// A pattern where an expression could stand.
barePath : PATTERN_LPAREN nodeBody (relationship node)+ ;

labels : colonLabels | IS labelUnion ;
colonLabels : (':' labelUnion)+ ;
labelUnion : labelIntersection (BAR ':'? labelIntersection)* ;
labelIntersection : labelFactor ('&' labelFactor)* ;
labelFactor : BANG* (name | PERCENT | '(' labelUnion ')') ;

// Expressions, loosest binding first

expression : exclusiveOr (OR exclusiveOr)* ;
exclusiveOr : conjunction (XOR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT* comparison ;
comparison : tested (comparator tested)* ;
comparator : '=' | '<>' | '!=' | LT | '<=' | GT | '>=' ;
tested : sum test* ;
test : textOrNullTest | (IN | CONTAINS) sum | IS labelUnion ;
textOrNullTest : (STARTS WITH | ENDS WITH | MATCHES) sum | IS NOT? NULL ;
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
    | CASE (subject=expression simpleWhen+ | searchedWhen+) (ELSE otherwise=expression)? END  # conditional
    | LIST_COMPREHENSION_LBRACKET iteration where? (RESULT_BAR expression)? ']'               # listComprehension
    | PATTERN_COMPREHENSION_LBRACKET (variable '=')? barePath where? RESULT_BAR expression ']' # patternComprehension
    | quantifier=(ALL | ANY | NONE | SINGLE) '(' iteration where ')'                          # quantified
    | REDUCE '(' variable '=' initial=expression ',' iteration RESULT_BAR step=expression ')' # reduction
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

// Names. Only the words that `name` adds to `variable` are reserved, and only as variables.

functionName : (IDENTIFIER | QUOTED_NAME | COUNT | COLLECT | EXISTS) ('.' name)* ;
name : variable | CASE | DISTINCT | FALSE | NOT | NULL | TRUE | WHEN | WHERE ;
variable
    : IDENTIFIER | QUOTED_NAME
    | ALL | ALLSHORTESTPATHS | AND | ANY | AS | ASC | ASCENDING | BY | CALL | COLLECT | CONTAINS | COUNT | DESC
    | DESCENDING | ELSE | END | ENDS | EXISTS | IN | IS | LIMIT | MATCH | NONE | OFFSET | OPTIONAL | OR | ORDER
    | REDUCE | RETURN | SHORTESTPATH | SINGLE | SKIP_ | STARTS | THEN | UNION | UNWIND | WITH | XOR | YIELD
    ;

// Tokens

ALL : 'ALL' ;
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
IN : 'IN' ;
IS : 'IS' ;
LIMIT : 'LIMIT' ;
MATCH : 'MATCH' ;
NONE : 'NONE' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
OFFSET : 'OFFSET' ;
OPTIONAL : 'OPTIONAL' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
REDUCE : 'REDUCE' ;
RETURN : 'RETURN' ;
SHORTESTPATH : 'SHORTESTPATH' ;
SINGLE : 'SINGLE' ;
SKIP_ : 'SKIP' ;
STARTS : 'STARTS' ;
THEN : 'THEN' ;
TRUE : 'TRUE' ;
UNION : 'UNION' ;
UNWIND : 'UNWIND' ;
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
