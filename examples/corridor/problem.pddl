; Two agents swap ends. They can pass only if one waits in the alcove.
;
;   p1 - p2 - p3
;        |
;      alcove
(define (problem swap)
  (:domain corridor)
  (:objects ana bo - agent
            p1 p2 p3 alcove - pos)
  (:init
    (at ana p1) (occupied p1)
    (at bo p3) (occupied p3)
    (adjacent p1 p2) (adjacent p2 p1)
    (adjacent p2 p3) (adjacent p3 p2)
    (adjacent p2 alcove) (adjacent alcove p2))
  (:goal (and (at ana p3) (at bo p1))))
