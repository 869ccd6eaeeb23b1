/**
 * Cypher's values, how they compare, and how they are written. A value is null, a Boolean, Long, Double, BigDecimal,
 * String, List or Map, a {@code java.time} value, or one of the records here. Java's {@code equals} is identity: 1 is
 * not 1.0, and the decimal 0.10 is not 0.1.
 */
package org.flinkcypher.value;
