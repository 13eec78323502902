(define (problem prize) (:domain fair)
  (:objects ann bo - person marrow - thing)
  (:init (grown marrow) (judge bo))
  (:goal (won marrow)))
