apiVersion: apps/v1
kind: Deployment
metadata:
  name: ventral
spec:
  # A client looks the name up again when a replica stops, and can get an answer that is 30 seconds
  # old. So a new replica must have been listed for longer than that before an old one goes.
  minReadySeconds: 40
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: ventral
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ventral
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 950
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: ventral
          image: ventral
          command:
            - ventral-server
            - --listen=0.0.0.0:50051
            - --monitor=0.0.0.0:9464
            - --log-json
            - --tls-cert=/run/ventral/tls.crt
            - --tls-key=/run/ventral/tls.key
            - --recognize-token-file=/run/ventral/recognize.token
            - --manage-token-file=/run/ventral/manage.token
          env:
            - name: VENTRAL_GALLERY
              valueFrom:
                secretKeyRef:
                  name: ventral
                  key: gallery
            - name: XDG_CACHE_HOME # For a large gallery's index.
              value: /tmp
          ports:
            - name: grpc
              containerPort: 50051
            - name: monitor
              containerPort: 9464
          livenessProbe:
            httpGet:
              path: /livez
              port: monitor
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: monitor
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests:
              cpu: "2"
              memory: 512Mi
            # The server sizes its threads by the CPU limit, and keeps its trainers within the
            # memory limit. This is for a thousand objects and one trainer at a time.
            limits:
              cpu: "2"
              memory: 6Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: credentials
              mountPath: /run/ventral
              readOnly: true
            - name: uploads
              mountPath: /tmp
      volumes:
        - name: credentials
          secret:
            secretName: ventral
            defaultMode: 0440
        - name: uploads
          emptyDir: {}
