Feature: Forms of Neo4j 5 and of this engine that the kit does not cover

  Background:
    Given an empty graph
    And having executed:
      """
      CREATE (ada:Person:Admin {name: 'Ada', age: 30}), (bo:Person {name: 'Bo', age: 40}),
             (cy:Person {name: 'Cy', age: 50}), (oslo:City {name: 'Oslo'}),
             (ada)-[:KNOWS {since: 1}]->(bo), (ada)-[:KNOWS {since: 2}]->(cy), (bo)-[:KNOWS {since: 2}]->(cy),
             (ada)-[:LIVES_IN]->(oslo), (cy)-[:LIVES_IN]->(oslo)
      """

  Scenario: [1] A subquery aggregates for each outer row, even one without matches
    When executing query:
      """
      MATCH (p:Person)
      CALL (p) { MATCH (p)-[:KNOWS]->(f) RETURN count(f) AS friends }
      RETURN p.name AS name, friends
      """
    Then the result should be, in any order:
      | name  | friends |
      | 'Ada' | 2       |
      | 'Bo'  | 1       |
      | 'Cy'  | 0       |

  Scenario: [2] An imported variable that is a grouping key leaves no empty group
    When executing query:
      """
      MATCH (p:Person)
      CALL { WITH p MATCH (p)-[:KNOWS]->() RETURN p.name AS name, count(*) AS friends }
      RETURN name, friends
      """
    Then the result should be, in any order:
      | name  | friends |
      | 'Ada' | 2       |
      | 'Bo'  | 1       |

  Scenario: [3] A subquery limits for each outer row
    When executing query:
      """
      MATCH (p:Person)
      CALL (*) { MATCH (p)-[:KNOWS]-(f) WITH f ORDER BY f.age DESC LIMIT 1 RETURN f.age - p.age AS gap }
      RETURN p.name AS name, gap
      """
    Then the result should be, in any order:
      | name  | gap |
      | 'Ada' | 20  |
      | 'Bo'  | 10  |
      | 'Cy'  | -10 |

  Scenario: [4] OPTIONAL CALL leaves even a renamed outer variable null
    When executing query:
      """
      MATCH (p:Person)
      OPTIONAL CALL (p) { MATCH (p)-[:LIVES_IN]->() RETURN p AS resident }
      RETURN p.name AS name, resident.name AS resident
      """
    Then the result should be, in any order:
      | name  | resident |
      | 'Ada' | 'Ada'    |
      | 'Bo'  | null     |
      | 'Cy'  | 'Cy'     |

  Scenario: [5] A union inside a subquery matches its columns by name
    When executing query:
      """
      MATCH (p {name: 'Bo'})
      CALL (p) { RETURN p AS who, 0 AS hops UNION MATCH (p)-->(who) RETURN 1 AS hops, who }
      RETURN who.name AS name, hops
      """
    Then the result should be, in any order:
      | name | hops |
      | 'Bo' | 0    |
      | 'Cy' | 1    |

  Scenario: [6] COUNT and EXISTS take a union without RETURN
    When executing query:
      """
      MATCH (p:Person)
      RETURN p.name AS name, COUNT { MATCH (p)-->() UNION ALL MATCH (p)<--() } AS degree, EXISTS { MATCH (p)-->(:City)
        UNION MATCH (p)<--(:Admin) } AS placed
      """
    Then the result should be, in any order:
      | name  | degree | placed |
      | 'Ada' | 3      | true   |
      | 'Bo'  | 2      | true   |
      | 'Cy'  | 3      | true   |

  Scenario: [7] COLLECT keeps order and nulls
    When executing query:
      """
      MATCH (p {name: 'Ada'})
      RETURN COLLECT { MATCH (p)-->(x) RETURN x.age ORDER BY x.name DESC } AS ages
      """
    Then the result should be, in any order:
      | ages           |
      | [null, 50, 40] |

  Scenario: [8] A subquery stands beside an aggregate
    When executing query:
      """
      MATCH (p:Person)-[:KNOWS]-()
      WITH p, count(*) + COUNT { (p)-->(:City) } AS ties
      RETURN p.name AS name, ties
      """
    Then the result should be, in any order:
      | name  | ties |
      | 'Ada' | 3    |
      | 'Bo'  | 2    |
      | 'Cy'  | 3    |

  Scenario: [9] A subquery is the subject of a CASE and the middle of a comparison
    When executing query:
      """
      MATCH (p:Person)
      RETURN p.name AS name, CASE COUNT { (p)-->() } WHEN 0, 1 THEN 'few' WHEN > 2 THEN 'many' END AS size, 0 < COUNT
        { (p)<--() } < 2 AS once
      """
    Then the result should be, in any order:
      | name  | size   | once  |
      | 'Ada' | 'many' | false |
      | 'Bo'  | 'few'  | true  |
      | 'Cy'  | 'few'  | false |

  Scenario: [10] Map projections
    When executing query:
      """
      MATCH (p:Person) WHERE p.age < 50
      OPTIONAL MATCH (p)-->(c:City)
      WITH p, c, 1 AS one
      RETURN p {.*, age: 0, one} AS person, c {.name, .size} AS city
      """
    Then the result should be, in any order:
      | person                        | city                       |
      | {name: 'Ada', age: 0, one: 1} | {name: 'Oslo', size: null} |
      | {name: 'Bo', age: 0, one: 1}  | null                       |

  Scenario: [11] Label and type expressions
    When executing query:
      """
      MATCH (a:Person&!Admin)-[r:!KNOWS]->(b:%) WHERE b:City|Town AND r IS LIVES_IN
      RETURN a.name AS name
      """
    Then the result should be, in any order:
      | name |
      | 'Cy' |

  Scenario: [12] Inline conditions read any variable of the pattern
    When executing query:
      """
      MATCH (a WHERE a.age < b.age)-[r:KNOWS WHERE r.since > 1]->(b {age: a.age + 10})
      RETURN a.name AS a, b.name AS b
      """
    Then the result should be, in any order:
      | a    | b    |
      | 'Bo' | 'Cy' |

  Scenario: [13] Inline properties hold for each relationship of a variable length
    When executing query:
      """
      MATCH (a)-[:KNOWS*1..2 {since: 2}]->(b)
      RETURN a.name AS a, b.name AS b
      """
    Then the result should be, in any order:
      | a     | b    |
      | 'Ada' | 'Cy' |
      | 'Bo'  | 'Cy' |

  Scenario: [14] Shortest paths as values
    When executing query:
      """
      MATCH (a {name: 'Bo'}), (b:City)
      RETURN length(shortestPath((a)-[*]-(b))) AS hops, size(allShortestPaths((a)-[*]-(b))) AS ways,
        shortestPath((b)-[*]->(a)) AS back
      """
    Then the result should be, in any order:
      | hops | ways | back |
      | 2    | 2    | null |

  Scenario: [15] A shortest path leads from a node to itself only with no hops
    When executing query:
      """
      MATCH (a {name: 'Ada'})
      OPTIONAL MATCH p = shortestPath((a)-[*]-(a))
      OPTIONAL MATCH q = shortestPath((a)-[*0..]-(a))
      RETURN p, length(q) AS hops
      """
    Then the result should be, in any order:
      | p    | hops |
      | null | 0    |

  Scenario: [16] Two names for one relationship cannot both be matched
    When executing query:
      """
      MATCH ()-[r]->()
      WITH r AS first, r AS second
      MATCH ()-[first]->()<-[second]-()
      RETURN count(*) AS found
      """
    Then the result should be, in any order:
      | found |
      | 0     |

  Scenario: [17] A node that comes out of a map is matched again
    When executing query:
      """
      MATCH (p:Admin)
      WITH {who: p} AS entry
      WITH entry.who AS who
      MATCH (who)-[:LIVES_IN]->(c)
      RETURN who.name AS name, c.name AS city
      """
    Then the result should be, in any order:
      | name  | city   |
      | 'Ada' | 'Oslo' |

  Scenario: [18] Paging follows MATCH, and regular expressions keep their backslashes
    When executing query:
      """
      MATCH (p) WHERE p.name =~ '\w{2,3}'
      ORDER BY p.age DESC OFFSET 1 LIMIT 1
      RETURN p.name AS name
      """
    Then the result should be, in any order:
      | name |
      | 'Bo' |

  Scenario: [19] A random value drawn before the graph is read is the same in every row
    When executing query:
      """
      WITH rand() AS r, rand() AS other
      MATCH (p)
      RETURN count(DISTINCT r) AS draws, count(*) AS rows, max(r = other) AS shared
      """
    Then the result should be, in any order:
      | draws | rows | shared |
      | 1     | 4    | false  |

  Scenario: [20] The clock can be named before it is compared
    When executing query:
      """
      WITH datetime() AS now
      WITH now, now - duration('P1D') AS yesterday
      MATCH (p:Person)
      WITH yesterday, p, count(*) AS n WHERE datetime({year: 1990 + p.age}) < yesterday
      RETURN p.name AS name
      """
    Then the result should be, in any order:
      | name  |
      | 'Ada' |
