(define (problem wedding)
  (:domain princess)
  (:objects princess prince - person)
  (:init
    (locked princess)
    (intends prince (not (locked princess))))
  (:goal (married princess prince)))
