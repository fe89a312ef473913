;; The misplaced trucks of a sorting: --heuristic "cmd:guile misplaced.scm"
(use-modules (ice-9 rdelim) (srfi srfi-1))

(define (parse line)
  (define (swap c) (case c ((#\{ #\[) #\() ((#\} #\]) #\)) ((#\, #\:) #\space) (else c)))
  (read (open-input-string (string-map swap line))))

(define (cells state key) (concatenate (cadr (member key state))))

(do ((line (read-line) (read-line))) ((eof-object? line))
  (let ((state (parse line)))
    (display (count (lambda (truck goal) (not (or (zero? truck) (= truck goal))))
                    (cells state "board") (cells state "goal")))
    (newline)
    (force-output)))
