(define (problem six-blocks)
  (:domain blocks)
  (:objects a b c d e f - block)
  (:init
    (hand-empty)
    (on-table a) (on-table b) (on-table c) (on-table d) (on-table e) (on-table f)
    (clear a) (clear b) (clear c) (clear d) (clear e) (clear f))
  (:goal (and (on a b) (on b c) (on d e) (on e f))))
